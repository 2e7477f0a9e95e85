import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { importsIn, linksOf } from '../../../../gate/parse/graph/links.ts';
import { language as go } from '../../../../gate/parse/languages/go/language.ts';
import { Engine } from '../../../../gate/parse/languages/grammar/engine.ts';
import { Node } from '../../../../gate/parse/languages/grammar/node.ts';
import { language as java } from '../../../../gate/parse/languages/java/language.ts';
import { language as python } from '../../../../gate/parse/languages/python/language.ts';
import { language as rust } from '../../../../gate/parse/languages/rust/language.ts';
import { PROJECT } from '../../../support/repo.ts';

// The grammars lie beside the bundles, not the source.
vi.mock('../../../../gate/parse/languages/grammar/wasm.ts', async (original) => ({
  ...(await original()),
  readModule: (name) => readFileSync(join(PROJECT, 'dist', `${name}.wasm`)),
}));
afterEach(() => vi.restoreAllMocks());

test('a file with a damaged tree still counts as a user of what it imports', () => {
  const text = 'use crate::a::S;\npub fn f(s: S) {\n    if s.x {\n}\n';
  const layout = rust.layout(['Cargo.toml'], () => '[package]\nname = "app"\n');
  const files = { layout: () => layout };
  const links = linksOf(rust, files, 'src/b.rs', importsIn(rust, files, 'src/b.rs', text, rust.read('src/b.rs', text)));
  expect(links).toContainEqual(expect.objectContaining({ name: '*', unread: 'does not parse' }));
});

// No source is known that makes today's grammars drop these children, so the test takes them away.
test.each([
  ['a.go', go, 'selector_expression', 'field', 'package a\n\nfunc F() {\n\tg().m(1 2)\n}\n'],
  ['A.java', java, 'method_invocation', 'name', 'class A {\n  void f() {\n    g().m(1 2);\n  }\n}\n'],
  ['a.py', python, 'attribute', 'attribute', 'def f():\n    g().m(1 2)\n'],
  ['a.rs', rust, 'field_expression', 'field', 'fn f() {\n    g().m(1 2);\n}\n'],
])('%s is read past a small error, unless a body lacks a child that it needs', (path, language, type, field, text) => {
  expect(language.read(path, text).outline).toBeDefined();
  const { get } = Node.prototype;
  vi.spyOn(Node.prototype, 'get').mockImplementation(function (wanted) {
    return this.type === type && wanted === field ? undefined : get.call(this, wanted);
  });
  expect(language.read(path, text)).toEqual({ unread: 'does not parse' });
});

test('a text that ran out of time is not parsed again, and others still are', () => {
  const parse = vi.spyOn(Engine.prototype, 'parse').mockReturnValueOnce(0);
  const text = 'package slow\n';
  expect(go.read('slow.go', text)).toEqual({ unread: 'takes too long to parse' });
  expect(go.compare('slow.go', null, text)).toEqual({ cosmetic: false, missing: 'it takes too long to parse' });
  expect(parse).toHaveBeenCalledTimes(1);
  expect(go.read('slow.go', 'package quick\n').outline).toBeDefined();
});
