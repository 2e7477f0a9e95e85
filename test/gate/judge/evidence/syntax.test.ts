import { expect, test } from 'vitest';
import { loadGate } from '../../../../bench/breakage/source.mjs';
import { agent } from '../../../support/agent.ts';
import { repo, scratch } from '../../../support/repo.ts';

function comparer() {
  const { compareSyntax } = loadGate(scratch(), { 'gate/judge/evidence/syntax.ts': 'compareSyntax' });
  return (path, before, after) => compareSyntax(path, before === null ? null : Buffer.from(before), Buffer.from(after));
}

const BROKEN = [
  ['a.yml', 'a:\n  b: 1\n c: 2\n', 3],
  ['a.yaml', 'a:\n\tb: 1\n', 2],
  ['a.yml', 'a: 1\nrun: echo a: b\n', 2],
  ['a.yml', 'a: [1, 2', 1],
  ['a.yml', 'a: 1\n---\nb: "c', 3],
  ['a.yml', 'env: 1\nb: 2\nenv: 3\n', 3],
  ['a.yml', 'a: [1,\nb: [2]\nc: 3\n', 2],
  ['a.yml', 'a: "b\nc: "d"\n', 1],
  ['a.yml', 'a: 1\npaths: *.ts\n', 2],
  ['ci.yml', `if: \${{ a }}\nrun: echo \${{ b && 'c: d' }}\n`, 2],
  ['play.yml', '- name: "{{ a }}"\n  b: 1\n c: 2\n', 3],
  ['a.toml', '[a]\nb = \n', 2],
  ['a.toml', '[a]\nb = 1\n[a]\n', 3],
  ['Cargo.toml', '[a]\nb = c\n', 2],
];

const VALID = [
  ['a.yml', ''],
  ['a.yml', 'a: 1\n---\na: 2\n...\n---\n'],
  ['a.yml', 'a: !Ref b\nc: !GetAtt [d, e]\nf: !!python/name:g.h\ni: !j!k l\n'],
  ['a.yml', 'a: &a {b: 1}\nc: &c [1]\nd:\n  <<: *a\n  <<: *a\n  b: *c\n'],
  ['a.yml', '\ufeffa: "b"# c\r\n1: d\r\n"1": e\r\n'],
  ['a.yml', 'a:\n  b: ["c",\n  "d",\n"e"]\n  f: 1\n'],
  ['a.yml', 'a:\n  b: "c\n\n  d"\n  e: 1\n'],
  ['a.yml', 'version: @project.version@\n'],
  ['chart.yaml', '{{- if .Values.a }}\nb: 1\n{{- else }}\nb: 2\n{{- end }}\n'],
  ['chart.yaml', 'labels: {{ include "a" . | nindent 2 }}\n  b: c\n'],
  ['chart.yaml', 'name: "{{ include "a.name" . }}-b"\n'],
  ['database.yml', '<% if a %>\nb: <%= c ? 1 : 2 %>\n<% end %>\n'],
  ['state.yml', '{% for a in b %}\n- {{ a }}\n{% endfor %}\n'],
  ['pnpm-lock.yaml', '<<<<<<< a\nb: c: d'],
  ['a.toml', 'a = 9223372036854775807\n[[b]]\n[[b]]\nc = { d = 1979-05-27 }\n'],
  ['a.toml', '[a]\nb = {{ c }}\n{% if d %}\ne = 1\n{% endif %}\n'],
  ['a.toml', 'port = $PORT\n'],
];

test('a new error in YAML or TOML is found on its line, and valid files and templates have none', () => {
  const compare = comparer();
  const lineOf = ([path, text]) => [path, text, compare(path, '', text).problem?.line];
  expect(BROKEN.map(lineOf)).toEqual(BROKEN);
  expect(VALID.map(lineOf).filter(([, , line]) => line)).toEqual([]);
});

test('what was wrong before is not blamed on the change, and what is not checked is said', () => {
  const compare = comparer();
  expect(compare('a.yml', 'a: 1\na: 2\n', 'a: 1\na: 3\n')).toEqual({ cosmetic: false });
  expect(compare('a.yml', 'a: 1\na: 2\n', 'a: 1\na: [\n').problem).toBeDefined();
  const missing = (...change) => compare(...change).missing;
  expect(missing('a.toml', 'a =', 'b =')).toBe('it did not parse before the change either');
  expect(missing('a.yml', '', '{{- if a }}\nb: 1\n{{- end }}')).toBe('it is a template');
  expect(missing('a.yml', '', '- a\n'.repeat(2 ** 18))).toBe('it is larger than 0.5 MiB');
  expect(missing('a.yml', '', '['.repeat(20_000))).toBe('it is nested too deeply');
  expect(missing('a.toml', '', `a = ${'['.repeat(20_000)}`)).toBe('it is nested too deeply');
});

test('a write that breaks YAML is held once, and is owed until it is mended', () => {
  const claude = agent(repo({ 'compose.yml': 'a: 1\n' }));
  expect(claude.write('compose.yml', 'a: 1\na: 2\n').reason).toContain('compose.yml:2 would no longer parse');
  expect(claude.write('compose.yml', 'a: 1\na: 2\n').permission).toBeUndefined();
  expect(claude.stop().stdout).toContain('compose.yml:2 does not parse (the key a is repeated)');
  claude.write('compose.yml', 'a: 2\n');
  expect(claude.stop().stdout).not.toContain('does not parse');
});

const PAGE = 'export const A = () => (\n  <div>\n    <B c={1} />\n    <p>d</p>\n  </div>\n);\n';

test('only an edit of nothing but opening tags is half of a wrap', () => {
  const { isHalfWrap } = loadGate(scratch(), { 'gate/judge/evidence/half-wrap.ts': 'isHalfWrap' });
  const isHalf = ([old, now]) => isHalfWrap('a.tsx', Buffer.from(PAGE), Buffer.from(PAGE.replace(old, now)));
  const halves = [
    ['  <div>', '  <>\n    <div>'],
    ['<B c', '<Theme.Provider\n value={{ a: () => <i>{b}</i> }} href="/a">\n<B c'],
    ['<div>', '<main id="a">'],
    ['  <div>\n', ''],
    ['<B c', '{open && (\n<B c'],
    ['<B c', '{rows.map((row) => (\n<li key={row}>\n<B c'],
  ];
  const slips = [
    ['  </div>\n', ''],
    ['<p>d</p>', '<p>d</p>\n<p>e'],
    ['<div>', '<div a=>'],
    ['<B c', '{open && (<i />\n<B c'],
    ['<div>', '<main a=><div>'],
    ['c={1} />', 'c={1}>'],
  ];
  expect(halves.filter((edit) => !isHalf(edit))).toEqual([]);
  expect(slips.filter(isHalf)).toEqual([]);
});

test('JSX that two edits wrap is not held, and a wrap that stays open sends the agent back', () => {
  const claude = agent(repo({ 'a.tsx': PAGE }));
  const opened = PAGE.replace('<div>', '<main>\n<div>');
  expect(claude.write('a.tsx', opened).permission).toBeUndefined();
  expect(claude.stop().sentBack).toMatch(/a\.tsx:\d+ does not parse/);
  expect(claude.write('a.tsx', opened.replace('</div>', '</div>\n</main>')).permission).toBeUndefined();
  expect(claude.stop().stdout).not.toContain('does not parse');
});
