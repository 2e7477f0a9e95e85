import { expect, test } from 'vitest';
import { repo } from '../../../support/repo.ts';
import { assess } from './support.ts';

/** Valid code that the grammars reject as they stand, or that looks like one of the errors below. */
const VALID = {
  py: [
    'def f[T = int, **P = [int, str]](x): pass',
    'x = f"{a:=^10} {b["c"]}" + t"{d}"',
    'def f():\n    x = (a.\n  b)\n    return x',
    'lazy import json',
    'x = {**d for d in e}',
    'if a: b; c\nelse:\n  # comment\n\td',
    '\ufeffif a:\r\n    b = 1 + \\\r\n  2\r\n\f\r\nc = 1',
    'def f(a=1, *b, c, **d): g(a=1, *b)',
  ],
  go: [
    'package a\ntype T struct{}',
    'package a\nvar x, y = new(1 + 2), new([]int)\n',
    'package a\nfunc (t T) M[P any](p P) {}\n',
    'package a\nconst ( a = iota; b )\n',
  ],
};

test('valid files are not held', () => {
  const files = Object.entries(VALID).flatMap(([extension, texts]) =>
    texts.map((text, at) => [`p${at}/a.${extension}`, text]),
  );
  expect(assess(repo(), Object.fromEntries(files))).toMatchObject({ decision: 'proceed', missing_evidence: [] });
});

const START = { 'a.py': 'def f(a):\n    g(a)\n    return a\n', 'a.go': 'package a\n\nfunc F() {\n\tg(1)\n}\n' };

test.each([
  ['a.py', 'g(a)', 'g(a', 'a.py:2'],
  ['a.py', '    return', '      return', 'a.py:3'],
  ['a.py', '    g(a)', '    if a:', 'a.py:2'],
  ['a.py', '    g(a)', '    try:\n        g(a)', 'a.py:2'],
  ['a.py', 'g(a)', 'g(b=1, a)', 'a.py:2'],
  ['a.py', 'f(a)', 'f(b=1, a)', 'a.py:1'],
  ['a.go', 'g(1)', 'g(1', 'a.go:4'],
  ['a.go', 'F() {', 'F( {', 'a.go:3'],
])('%s is held when %j becomes %j', (path, old, now, place) => {
  expect(assess(repo(START), { [path]: START[path].replace(old, now) })).toMatchObject({
    rule: 'syntax.new-error',
    reason: expect.stringContaining(place),
  });
});

test('syntax that the grammar already could not read hides no other error, and holds no edit', () => {
  const unknown = 'def f(a):\n    return g(a ?? 1)\n\ndef h(a):\n    return a\n';
  const made = repo({ 'a.py': unknown, 'b.py': 'from a import h\nh(1)\n' });
  expect(assess(made, { 'a.py': unknown.replace('h(a)', 'h()') })).toMatchObject({
    decision: 'proceed',
    breaks: [
      { path: 'a.py', line: 5 },
      { path: 'b.py', line: 2 },
    ],
  });
  expect(assess(made, { 'a.py': unknown.replace('h(a):', 'h(a)') }).rule).toBe('syntax.new-error');
});
