import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

const request = (files) =>
  JSON.stringify({
    files: Object.entries(files).map(([path, content]) =>
      content === null ? { path, delete: true } : { path, content },
    ),
  });
const assess = (made, files, flags = '') => made.json(`assess -${flags}`, request(files));
const places = ({ breaks }) => breaks.map(({ path, line, approximate }) => `${path}:${line}${approximate ? '?' : ''}`);

/** Each row: the module before and after, a use of its `f` on line 2, and the kind, fit and broken lines that follow. */
const ROWS = {
  'a body': [
    'export function f(): number { return 1; }',
    'export function f(): number { return 2; }',
    'f();',
    'behavioural',
    'body',
    [],
  ],
  "a parameter's name": [
    'export function f(a: number): void {}',
    'export function f(b: number): void {}',
    'f(1);',
    'behavioural',
    'body',
    [],
  ],
  'a private helper': [
    'const g = () => {};\nexport function f(): void { g(); }',
    'const g = () => { throw 1; };\nexport function f(): void { g(); }',
    'f();',
    'behavioural',
    'body',
    [],
  ],
  'another export': ['export const f = 1, g = 1;', "export const f = 1, g = 'a';", 'f;', 'contract', 'unused', []],
  'an inferred result': [
    'export const f = () => 1;',
    "export const f = () => 'a';",
    'f();',
    'behavioural',
    'inferred',
    [],
  ],
  'top-level code': ['export const f = 1;', 'export const f = 1;\nprocess.exit();', 'f;', 'side-effect', 'body', []],
  'a renamed export': ['export const f = 1;', 'export const g = 1;', 'f;', 'contract', 'broken', [1, 2]],
  'an optional parameter': [
    'export function f(): void {}',
    'export function f(a = 1): void {}',
    'f();',
    'contract',
    'widened',
    [],
  ],
  'a required parameter': [
    'export function f(a?: 1) {}',
    'export function f(a: 1) {}',
    'f();\nf(1);\nf(...[1]);',
    'contract',
    'broken',
    [2],
  ],
  'a removed parameter': [
    'export function f(a?: 1) {}',
    'export function f() {}',
    'f();\nf(1);',
    'contract',
    'broken',
    [3],
  ],
  'a call that never fitted': [
    'export function f(a: 1) {}',
    'export function f(a: 1, b: 1) {}',
    'f();',
    'contract',
    'retyped',
    [],
  ],
  "a parameter's type": [
    "export function f(a: 'x' | 'y') {}",
    "export function f(a: 'x') {}",
    "f('x');\nf('y');",
    'contract',
    'broken',
    [3],
  ],
  'an overload that still fits': [
    'export function f(): void {}',
    'export function f(): void;\nexport function f(a: 1): void;\nexport function f(a?: 1) {}',
    'f();',
    'contract',
    'widened',
    [],
  ],
  'a type in the same file': [
    'interface O { a: 1 }\nexport function f(o: O) {}',
    'interface O { a: 1; b: 1 }\nexport function f(o: O) {}',
    'f({ a: 1 });',
    'contract',
    'broken',
    [2],
  ],
  'a required prop': [
    'export const f = { C(p: { a?: 1 }) {} };',
    'export const f = { C(p: { a: 1 }) {} };',
    '<f.C />;\n<f.C a={1} />;',
    'contract',
    'broken',
    [2],
  ],
  'a required member': [
    'export interface f { a: 1 }',
    'export interface f { a: 1; b: 1 }',
    'const v: f = { a: 1 };',
    'contract',
    'broken',
    [2],
  ],
  'an enum member': ['export enum f { A, B }', 'export enum f { A }', 'f.A;\nf.B;', 'contract', 'broken', [3]],
  'a constructor': [
    'export class f {}',
    'export class f { constructor(a: 1) {} }',
    'new f();',
    'contract',
    'broken',
    [2],
  ],
  'a method': [
    'export class f { old() {} }',
    'export class f { fresh() {} }',
    'new f().old();',
    'contract',
    'suspect',
    ['2?'],
  ],
  'a method that nobody calls': [
    'export class f { old() {} }',
    'export class f {}',
    'new f();',
    'contract',
    'unmentioned',
    [],
  ],
};

test.each(Object.entries(ROWS))('%s', (_, [before, after, use, kind, fit, lines]) => {
  const made = repo({ 'm.ts': before, 'u.tsx': `import { f } from './m';\n${use}` });
  const found = assess(made, { 'm.ts': after });
  expect([found.files[0].kind, found.files[0].fit, places(found)]).toEqual([
    kind,
    fit,
    lines.map((line) => `u.tsx:${line}`),
  ]);
});

test('CommonJS: a lost export and a new parameter break, and a parameter that the code tests for does not', () => {
  const made = repo({
    'm.js': 'function f(a) {}\nmodule.exports = { f, g() {} };',
    'u.js': "const m = require('./m');\nm.f(1);\nm.g();",
    'v.mjs': "import m from './m.js';\nm.g();",
  });
  expect(places(assess(made, { 'm.js': 'exports.f = (a, b) => b.x;' }))).toEqual(['u.js:2', 'u.js:3', 'v.mjs:2']);
  expect(places(assess(made, { 'm.js': 'exports.f = (a, b) => b ?? a;\nexports.g = () => {};' }))).toEqual([]);
});

const PRICE = 'export function price(n: number): number {\n  return n;\n}\n';
const SHOP = {
  'price.ts': PRICE,
  'index.ts': "export * from './price';\n",
  'cart.ts': "import { price } from './index';\nexport const total: number = price(1);\n",
  'cart.test.ts': "import { total } from './cart';\ntotal;\n",
};

test('a candidate is judged as a whole', () => {
  const made = repo(SHOP);
  const renamed = { 'price.ts': PRICE.replace('price', 'cost') };
  expect(assess(made, renamed)).toMatchObject({
    decision: 'proceed',
    affected_tests: ['cart.test.ts'],
    breaks: [{ line: 1 }, { path: 'cart.ts', line: 2, symbol: 'price' }],
  });
  expect(places(assess(made, { ...renamed, 'cart.ts': SHOP['cart.ts'].replaceAll('price', 'cost') }))).toEqual([]);
  expect(places(assess(made, { 'price.ts': null, 'cost.ts': PRICE }))).toEqual([
    'cart.ts:1',
    'cart.ts:2',
    'index.ts:1',
  ]);
  expect(places(assess(made, { 'price.ts': null, 'cost.ts': PRICE, 'index.ts': "export * from './cost';" }))).toEqual(
    [],
  );
  expect(places(assess(made, { 'price.ts': null, 'price/index.ts': PRICE }))).toEqual([]);
  expect(places(assess(made, { 'price.ts': "export { price } from './cost';", 'cost.ts': PRICE }))).toEqual([]);
  expect(places(assess(made, { 'index.ts': 'export {};' }))).toEqual(['cart.ts:1', 'cart.ts:2']);
});

test('branches lower the benefit', () => {
  const made = repo(SHOP);
  const found = assess(made, { 'price.ts': PRICE.replace('return n', 'if (n < 0) return 0;\n  return n > 9 ? 9 : n') });
  expect(found.complexity_delta).toBe(2);
  expect(found.scores.benefit).toBeLessThan(
    assess(made, { 'price.ts': PRICE.replace('return n', 'return -n') }).scores.benefit,
  );
});

test('--deep finds what only the compiler can, through a re-export, and clears a false match', {
  timeout: 90_000,
}, () => {
  const made = repo({
    ...SHOP,
    'tsconfig.json': { compilerOptions: { strict: true } },
    'box.ts': 'export class Box { open() {} }',
    'door.ts': "import { Box } from './box';\nnew Box();\n({ open() {} }).open();",
  });
  const retyped = { 'price.ts': "export function price(n: number): string {\n  return '';\n}\n" };
  const [plain, deep] = [assess(made, retyped), assess(made, retyped, ' --deep')];
  expect([places(plain), places(deep)]).toEqual([[], ['cart.ts:2']]);
  expect(deep.scores.expected_loss).toBeGreaterThan(plain.scores.expected_loss);
  const emptied = { 'box.ts': 'export class Box {}' };
  expect([places(assess(made, emptied)), places(assess(made, emptied, ' --deep'))]).toEqual([['door.ts:3?'], []]);

  // A sandboxed shell cannot record, so the hook's own assessment of the command must be the deep one.
  const renamed = { 'price.ts': retyped['price.ts'].replace("''", "'free'") };
  made.write({ 'request.json': request(renamed) });
  agent(made, 'codex').ask('gate assess request.json --deep');
  expect(places(made.ledger().findLast(({ type }) => type === 'assessment').assessment)).toEqual(['cart.ts:2']);
  // The command then prints that, and does not compile it all again.
  const records = made.ledger().length;
  expect([places(made.json('assess request.json --deep')), made.ledger().length]).toEqual([['cart.ts:2'], records]);
});

test('JSON is cosmetic when its layout changes, and not when a number changes beyond what a double holds', () => {
  const made = repo({ 'ids.json': '{"owner": 9007199254740993}' });
  const kindOf = (text) => assess(made, { 'ids.json': text }).files[0].kind;
  expect(['{\n"owner":9007199254740993}', '{"owner": 9007199254740992}'].map(kindOf)).toEqual(['cosmetic', 'unknown']);
});

test('a removed member with a name that built-in types have is missing evidence where that name is used', () => {
  const made = repo({
    'store.ts': 'export const store = { delete() {}, clear() {} };',
    'api.ts': "import { store } from './store';\nconst api = { store };\napi.store.delete();",
  });
  const missing = (kept) => assess(made, { 'store.ts': `export const store = { ${kept}() {} };` }).missing_evidence;
  expect(missing('clear').join()).toContain('uses of store.delete: so many types');
  expect(missing('delete')).toEqual([]);
});
