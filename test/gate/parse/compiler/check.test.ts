import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadCheck } from '../../../support/compiler-bundle.ts';
import { folder, PROJECT, scratch } from '../../../support/repo.ts';

const home = mkdtempSync(join(tmpdir(), 'gate-test-'));
afterAll(() => rmSync(home, { recursive: true, force: true }));
const { compilerBreaks } = loadCheck(home);

const OPTIONS = { strict: true, lib: ['es5'], module: 'preserve', types: [] };
const config = (options = {}, rest = {}) => ({ compilerOptions: { ...OPTIONS, ...options }, ...rest });
const project = (files) => folder({ 'tsconfig.json': config(), ...files });

function check(made, edits, users, budget = 60_000, run = compilerBreaks) {
  const changes = Object.entries<string | null>(edits).map(([path, text]) => ({
    path,
    before: made.exists(path) ? Buffer.from(made.read(path)) : null,
    after: text === null ? null : Buffer.from(text),
  }));
  const { breaks, missing } = run(made.root, changes, users, budget);
  return { breaks: breaks.map(({ path, line, symbol }) => `${path}:${line} ${symbol}`), missing };
}

const PRICE = 'export function price(n: number) { return n; }';
const TAXED = 'export function price(n: number, tax: number) { return n * tax; }';
const caller = (from = './a') => `import { price } from '${from}';\nprice(1);\n`;

// biome-ignore format: a table
test.each([
  ['a new argument', PRICE, TAXED, caller(), ['b.ts:2 price']],
  ['an optional argument', PRICE, TAXED.replace('tax:', 'tax = 1, _?:'), caller(), []],
  ['a removed export', PRICE, 'export {};', caller(), ['b.ts:1 price']],
  ['a deleted file', PRICE, null, caller(), ['b.ts:1 ./a']],
  ['a renamed import', PRICE, TAXED, "import { price as p } from './a';\np(1);", ['b.ts:2 price']],
  ['a namespace import', PRICE, 'export {};', "import * as a from './a';\na.price(1);", ['b.ts:2 price']],
  ['a default export', PRICE.replace('export', 'export default'), TAXED.replace('export', 'export default'), "import p from './a';\np(1);", ['b.ts:2 price']],
  ['an argument of another type', PRICE, PRICE.replace('number', 'string'), "import { price } from './a';\nconst n = 1;\nprice(\nn);", ['b.ts:4 price']],
  ['an inferred type', PRICE, PRICE.replace('return n', 'return `${n}`'), "import { price } from './a';\nconst n: number = price(1);", ['b.ts:2 price']],
  ['a removed method', 'export class Cart { add() {} }', 'export class Cart {}', "import { Cart } from './a';\nnew Cart().add();", ['b.ts:2 Cart.add']],
  ['a new required field', 'export interface Item { id: 1 }', 'export interface Item { id: 1; n: 1 }', "import type { Item } from './a';\nconst item: Item = { id: 1 };", ['b.ts:2 Item']],
  ['an old error in other words', 'export const v = { a: 1 };', 'export const v = { b: 1, colour: 1 };', "import { v } from './a';\nv.color;", []],
  ['a global declaration', 'declare const MODE: string;', 'declare const MODE: number;', 'export const m: string = MODE;', ['b.ts:1 MODE']],
])('%s', (_name, before, after, user, breaks) => {
  expect(check(project({ 'a.ts': before, 'b.ts': user }), { 'a.ts': after }, ['b.ts'])).toEqual({ breaks });
});

test('the bytes given count, and the disk is left alone', () => {
  const made = project({ 'a.ts': TAXED, 'b.ts': caller() });
  const change = { path: 'a.ts', before: Buffer.from(PRICE), after: Buffer.from(TAXED) };
  expect(compilerBreaks(made.root, [change], ['b.ts'], 60_000).breaks).toEqual([
    { path: 'b.ts', line: 2, symbol: 'price' },
  ]);
  expect(check(made, { 'a.ts': PRICE }, ['b.ts'])).toEqual({ breaks: [] });
  expect(made.read('a.ts')).toBe(TAXED);
});

test('a candidate is judged whole, and an old error that moves is not new', () => {
  const old = 'const s: string = 1;\n';
  const made = project({ 'a.ts': PRICE, 'b.ts': caller() + old, 'c.ts': caller() });
  const edits = { 'a.ts': null, 'new/a.ts': PRICE, 'b.ts': `// moved\n\n${caller('./new/a')}${old}` };
  expect(check(made, edits, ['b.ts', 'c.ts', 'a.ts'])).toEqual({ breaks: ['c.ts:1 ./a'] });
  expect(check(made, { 'a.ts': TAXED, 'b.ts': `\n${caller()}${old}` }, ['b.ts']).breaks).toEqual(['b.ts:3 price']);
});

test('each user is checked under the config that includes it, through references and extends', () => {
  const made = folder({
    'tsconfig.json': { files: [], references: [{ path: './configs/app.json' }] },
    'configs/base.json': config({ paths: { '@/*': ['../src/*'] } }),
    'configs/app.json': { extends: './base.json', include: ['../src'] },
    'src/a.ts': PRICE,
    'src/b.ts': caller('@/a'),
    'test/b.test.ts': caller('@/a'),
    'loose/tsconfig.json': config({ strict: false }),
    'loose/b.ts': "import { price } from '../src/a';\nprice(1).toFixed();",
    'src/c.ts': "import { price } from './a';\nprice(1).toFixed();",
  });
  expect(check(made, { 'src/a.ts': TAXED }, ['src/b.ts', 'test/b.test.ts'])).toEqual({
    breaks: ['src/b.ts:2 price', 'test/b.test.ts:2 price'],
  });
  const nullable = PRICE.replace('return n', 'return n ? n : null');
  expect(check(made, { 'src/a.ts': nullable }, ['loose/b.ts', 'src/c.ts'])).toEqual({ breaks: ['src/c.ts:2 price'] });
});

test.each([
  ['not installed', false, './dist/index.d.ts'],
  ['linked, with a stale build', true, './dist/index.d.ts'],
  ['linked to its source', true, './src/index.ts'],
])('a workspace package that is %s', (_name, linked, types) => {
  const made = project({
    'packages/core/package.json': { name: '@shop/core', exports: { '.': { types } } },
    'packages/core/src/index.ts': PRICE,
    'packages/core/dist/index.d.ts': 'export declare function price(n: number): number;',
    'packages/app/b.ts': caller('@shop/core'),
  });
  if (linked) made.sh('mkdir -p node_modules/@shop && ln -s ../../packages/core node_modules/@shop/core');
  expect(check(made, { 'packages/core/src/index.ts': TAXED }, ['packages/app/b.ts'])).toEqual({
    breaks: ['packages/app/b.ts:2 price'],
  });
});

test('JavaScript with no config: what would fail when run breaks, and the rest is said to be unchecked', () => {
  const made = folder({
    'a.cjs': 'exports.price = (n) => n;\nexports.tax = (n) => n;',
    'b.cjs': "const a = require('./a.cjs');\na.price(1);\na.tax(1);",
  });
  expect(check(made, { 'a.cjs': 'exports.tax = () => 1;' }, ['b.cjs'])).toEqual({
    breaks: ['b.cjs:2 price'],
    missing: expect.stringContaining('without checkJs'),
  });
});

test.each([
  ['does not parse', '{ "compilerOptions": { "lib": ["es5"], '],
  ['extends what is not there', config({}, { extends: '@none/base' })],
  ['extends itself', config({}, { extends: './tsconfig.json' })],
])('a tsconfig that %s is named, and the check still runs', (_name, broken) => {
  const made = project({ 'tsconfig.json': broken, 'a.ts': PRICE, 'b.ts': caller() });
  expect(check(made, { 'a.ts': TAXED }, ['b.ts'])).toEqual({
    breaks: ['b.ts:2 price'],
    missing: expect.stringContaining('tsconfig.json is broken'),
  });
});

test.each([
  ['b.ts', caller('~alias/a'), 'no import that leads to the change'],
  ['b.ts', `// @ts-nocheck\n${caller()}`, '@ts-nocheck'],
  ['b.vue', `<script>${caller()}</script>`, 'only TypeScript and JavaScript'],
])('a user that the compiler cannot judge is missing evidence: %s %s', (path, text, why) => {
  expect(check(project({ 'a.ts': PRICE, [path]: text }), { 'a.ts': TAXED }, [path])).toEqual({
    breaks: [],
    missing: expect.stringContaining(why),
  });
});

test('a spent budget stops the compiler, and the next check works', () => {
  const made = project({ 'a.ts': PRICE, 'b.ts': caller() });
  const run = loadCheck(scratch()).compilerBreaks;
  expect(check(made, { 'a.ts': TAXED }, ['b.ts'], 0, run).missing).toContain('no time left');
  expect(check(made, { 'a.ts': TAXED }, ['b.ts'], 20, run)).toEqual({
    breaks: [],
    missing: 'compiler check of b.ts: the compiler did not finish in 20 ms',
  });
  expect(check(made, { 'a.ts': TAXED }, ['b.ts'], 60_000, run)).toEqual({ breaks: ['b.ts:2 price'] });
});

test('without its bundle the compiler is missing evidence', () => {
  const made = project({ 'a.ts': PRICE, 'b.ts': caller() });
  const run = loadCheck(scratch(), true).compilerBreaks;
  expect(check(made, { 'a.ts': TAXED }, ['b.ts'], 60_000, run).missing).toContain('not installed');
});

test('the compiler is in its own bundle and not in the CLI', () => {
  const holds = (name) => readFileSync(join(PROJECT, 'dist', name), 'utf8').includes('Cannot_find_module_0');
  expect([holds('compiler.cjs'), holds('cli-code.cjs')]).toEqual([true, false]);
});
