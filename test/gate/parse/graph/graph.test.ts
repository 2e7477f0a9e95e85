import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { folder, HOOK, repo } from '../../../support/repo.ts';
import { assess as assessFiles } from '../languages/support.ts';

const PRICE = 'export function price(n: number) {\n  return n;\n}\nexport const tax = 1;\n';
const WITHOUT = 'export const tax = 1;\n';
const CART = "import { price } from './price';\nexport const total = price(1);\n";
const places = (found) => found.map(({ path, line }) => `${path}:${line}`);
const users = (made, target) => places(made.json(['dependents', target]).dependents);
const filler = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`pad/f${at}.ts`, `export const v = ${at};\n`]));
const indexBuilt = (made) =>
  expect
    .poll(() => made.exists('.git/gate/index/index.json') && !made.exists('.git/gate/index/writer.lock'), {
      timeout: 30_000,
    })
    .toBe(true);

test('every way of importing a symbol is followed, and nothing else is', () => {
  const uses = {
    'src/named.ts': "import { price } from './price.js';\nprice(1);",
    'src/renamed.ts': "import { price as p } from './price';\np(1);",
    'src/namespace.ts': "import * as all from './price';\nall.price(1);",
    'src/typed.ts': "import type { price } from './price';\nexport type P = typeof price;",
    'src/import-type.ts': "\nexport type P = typeof import('./price').price;",
    'src/dynamic.ts': "export async function f() { const { price } = await import('./price');\nprice(1); }",
    'src/then.ts': "import('./price').then((m) =>\nm.price(1));",
    'src/required.cjs': "const { price } = require('./price');\nprice(1);",
    'src/whole.cjs': "const m = require('./price');\nm.price(1);",
    'src/starred.ts': "import { price } from '.';\nprice(1);",
    'src/aliased.tsx': "import { Cost } from './index';\nexport const a = <Cost />;",
    'src/spaced.ts': "import { prices } from './index';\nprices.price(1);",
    'src/paths.ts': "import { price } from '@lib/price';\nprice(1);",
    'src/self.ts': "import { price } from 'shop';\nprice(1);",
    'src/hash.ts': "import { price } from '#price';\nprice(1);",
    'src/View.vue':
      "<script setup lang='ts'>import { price } from './price';\nprice(1);</script><template><p/></template>",
    'packages/web/a.ts': "import { price } from 'shop/parts/price';\nprice(1);",
  };
  const made = repo({
    ...uses,
    'package.json': {
      name: 'shop',
      exports: { '.': { import: './dist/index.mjs' }, './parts/*': './dist/*.js' },
      imports: { '#price': './src/price.ts' },
    },
    'packages/web/package.json': { name: 'web' },
    'tsconfig.json': '{ // shared\n"extends": "./config/base" }',
    'config/base.json': { compilerOptions: { paths: { '@lib/*': ['../src/*'] } } },
    'src/price.ts': PRICE,
    'src/index.ts':
      "export * from './price';\nexport { price as Cost } from './price';\nexport * as prices from './price';",
    'src/other.ts': "import { tax } from './index';\nconst price = tax;",
    'src/shadow.ts': "import * as all from './price';\nexport const f = (all) => all.price(1);",
    'lib/price.ts': PRICE,
    'lib/twin.ts': CART,
  });
  const expected = [...Object.keys(uses), 'src/index.ts'].map((path) => `${path}:2`);
  expect(users(made, 'src/price.ts#price')).toEqual(expected.sort());
});

test('the blast radius follows symbols, through a cycle, to the tests', () => {
  const made = repo({
    'price.ts': `import './cart';\nexport * from './cart';\n${PRICE}`,
    'cart.ts': `export * from './price';\n${CART}export const label = 'x';\n`,
    'total.test.ts': "import { total } from './cart';\ntotal;",
    'label.test.ts': "import { label } from './cart';\nlabel;",
  });
  expect(made.json('dependents price.ts#price')).toMatchObject({
    affected_tests: ['total.test.ts'],
    blast_radius: 2,
    missing_evidence: [],
  });
});

test('the affected tests leave out the fixtures among them, and keep the tests of code in a folder named like one', () => {
  const use = (up) => `import { price } from '${up}/price';\n`;
  const made = repo({
    'price.ts': PRICE,
    'test/post/entity/Post.ts': `${use('../../..')}export const Post = price(1);\n`,
    'test/post/save.ts': "import { Post } from './entity/Post';\nit('saves', () => Post);\n",
    'test/exported.ts': `${use('..')}export const suite = { adds: () => price(1) };\n`,
    'test/helpers/seed.ts': `${use('../..')}price(1);\n`,
    'src/utils/__tests__/round.ts': `${use('../../..')}it('rounds', () => price(1));\n`,
  });
  expect(made.json('dependents price.ts#price').affected_tests).toEqual([
    'src/utils/__tests__/round.ts',
    'test/exported.ts',
    'test/post/save.ts',
  ]);
});

test('where an assessment stops following users, a script that exports among the tests is taken for a fixture', () => {
  const entities = Array.from({ length: 40 }, (_, at) => [`test/entity/e${at}.ts`, CART.replace('./', '../../')]);
  const made = repo({
    ...Object.fromEntries(entities),
    ...Object.fromEntries(
      entities.map((_, at) => [`src/u${at}.ts`, `export { total } from '../test/entity/e${at}';\n`]),
    ),
    'price.ts': PRICE,
    'test/price.ts': "import { price } from '../price';\nit('is', () => price(1));\n",
  });
  const { files, affected_tests } = assessFiles(made, { 'price.ts': PRICE.replace('return n', 'return -n') });
  expect([files[0].blast_radius.complete, affected_tests]).toEqual([false, ['test/price.ts']]);
});

test('a symbol that moves is found through barrels that pass each other on, from whichever is asked first', () => {
  const made = repo({
    'a.ts': "export * from './b';\nexport * from './price';\nexport * from './moved';\n",
    'b.ts': "export * from './a';\n",
    'price.ts': PRICE,
    'moved.ts': 'export {};\n',
    'one.ts': CART.replace('./price', './a'),
    'two.ts': CART.replace('./price', './b'),
  });
  const moved = PRICE.replace(WITHOUT, '');
  expect(assessFiles(made, { 'price.ts': WITHOUT, 'moved.ts': moved }).breaks).toEqual([]);
  expect(places(assessFiles(made, { 'price.ts': WITHOUT }).breaks)).toEqual([
    'one.ts:1',
    'one.ts:2',
    'two.ts:1',
    'two.ts:2',
  ]);
});

test('users of a method are found by name, and marked approximate', () => {
  const made = repo({
    'cart.ts': 'export class Cart {\n  sum() {}\n  static make() {}\n}',
    'a.ts': "import { Cart } from './cart';\nnew Cart().sum();\nCart.make();",
    'unrelated.ts': 'export const n = (x) => x.sum();',
  });
  expect(made.json('dependents cart.ts#Cart.sum').dependents).toEqual([
    { path: 'a.ts', line: 2, symbol: 'Cart.sum', approximate: true },
  ]);
  expect(made.json('dependents cart.ts#make').dependents).toEqual([{ path: 'a.ts', line: 3, symbol: 'Cart.make' }]);
  expect(made.gate('dependents cart.ts#nope')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('It exports Cart'),
  });
  expect(made.gate('dependents nope.ts').status).toBe(2);
});

test('the index reads only what changed, and follows new folders, deletions and configuration', () => {
  const made = repo({ 'price.ts': PRICE, 'cart.ts': CART, '.gitignore': 'out/\n' });
  expect(made.json('index')).toMatchObject({ files: 2, read: 2 });
  expect(made.json('index')).toMatchObject({ files: 2, read: 0 });
  made.write({ 'cart.ts': null, 'deep/er/a.ts': CART.replace('./price', 'p'), 'out/a.js': CART.replace('./', '../') });
  expect(made.json('index')).toMatchObject({ files: 2, read: 1 });
  expect(users(made, 'price.ts')).toEqual([]);
  made.write({ 'tsconfig.json': { compilerOptions: { paths: { p: ['./price.ts'] } } } });
  expect(users(made, 'price.ts')).toEqual(['deep/er/a.ts:2']);
});

test('a module with very many users is kept up to date too', () => {
  const callers = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`c${at}.ts`, CART]));
  const made = repo({ 'price.ts': PRICE, ...callers });
  expect(users(made, 'price.ts')).toHaveLength(200);
  made.write({ 'c0.ts': CART.replace('{ price }', '{ tax as price }') });
  expect([users(made, 'price.ts#price').length, users(made, 'price.ts#tax')]).toEqual([199, ['c0.ts:2']]);
});

test('a file that was on disk when it was assessed is indexed by the next call', () => {
  const made = repo({ 'price.ts': PRICE });
  made.gate('index');
  const claude = agent(made);
  made.write({ 'cart.ts': 'export {};' });
  claude.write('cart.ts', CART);
  expect(claude.write('price.ts', WITHOUT).notes).toContain('cart.ts:2');
});

test('it works outside git', () => {
  expect(
    users(
      folder({ 'price.ts': PRICE, 'cart.ts': CART, 'node_modules/x/a.js': CART.replace('./', '../../') }),
      'price.ts',
    ),
  ).toEqual(['cart.ts:2']);
});

test('gate check gets real evidence from a repository with no index, and writes nothing', () => {
  const callers = Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`c${at}.ts`, CART]));
  const made = repo({ 'price.ts': PRICE, ...callers });
  const event = {
    hook_event_name: 'PreToolUse',
    session_id: 's',
    cwd: made.root,
    tool_name: 'Write',
    tool_use_id: 'a',
    tool_input: { file_path: made.path('price.ts'), content: WITHOUT },
  };
  expect(made.json('check', JSON.stringify(event))).toMatchObject({ permission: 'deny', rule: 'inspect.many-breaks' });
  expect(made.exists('.git/gate')).toBe(false);
});

test('a large repository is indexed in the background, and kept fresh after shell edits and branch switches', {
  timeout: 90_000,
}, async () => {
  const made = repo({ 'price.ts': PRICE, 'cart.ts': CART, ...filler(600) });
  made.sh('git switch -qc other');
  made.commit({ 'branch.ts': CART }).sh('git switch -q main');
  const claude = agent(made);
  const told = () => claude.pre(claude.writeCall('price.ts', WITHOUT));
  expect(told()).toMatchObject({
    permission: undefined,
    notes: expect.stringContaining('being built in the background'),
  });
  await indexBuilt(made);
  expect(told().notes).toContain('cart.ts:2');
  claude.bash('cp cart.ts shell.ts');
  expect(told().notes).toContain('shell.ts:2');
  made.sh('git switch -q other');
  expect(told().notes).toContain('branch.ts:2');
});

describe('a fault gives missing evidence or a rebuild, and never "no dependents"', () => {
  const assess = (made, content = WITHOUT) =>
    made.json('assess -', JSON.stringify({ files: [{ path: 'price.ts', content }] }));
  test.each([
    ['does not parse', { 'cart.ts': `${CART}function (` }],
    ['is minified', { 'cart.js': `import{price}from"./price";${'price(1);'.repeat(3000)}` }],
    ['is larger than 1 MiB', { 'cart.ts': CART + 'price(1);\n'.repeat(120_000) }],
    ['is nested too deeply', { 'cart.ts': `${CART}x = ${'[\n'.repeat(20_000)}${']'.repeat(20_000)};` }],
    [
      'tsconfig.json:1 is not valid JSON',
      { 'tsconfig.json': '{ "compilerOptions": ', 'cart.ts': CART.replace('./price', 'p') },
    ],
    ['which is missing', { 'tsconfig.json': { extends: './gone.json' } }],
    ['extends it in turn', { 'tsconfig.json': { extends: './tsconfig.json' } }],
  ])('%s', (gap, files) => {
    const made = repo({ 'price.ts': PRICE, ...files });
    const { decision, missing_evidence } = assess(made);
    expect([decision, missing_evidence[0]]).toEqual(['proceed', expect.stringContaining(gap)]);
    expect(made.gate('dependents price.ts').stdout).toContain(gap);
  });

  test('the changed file itself does not parse', () => {
    const made = repo({ 'price.ts': `${PRICE}function (`, 'cart.ts': CART });
    expect(assess(made)).toMatchObject({
      files: [{ kind: 'unknown', fan_in: 1 }],
      missing_evidence: ['symbols of price.ts: it does not parse'],
    });
  });

  test.each(['index.json', 'links-0.json', 'stamps-0.json'])('%s is corrupt', (name) => {
    const made = repo({ 'price.ts': PRICE, 'cart.ts': CART });
    made.gate('index');
    const index = made.path('.git/gate/index');
    writeFileSync(
      join(
        index,
        readdirSync(index, { recursive: true }).find((path) => path.endsWith(name)),
      ),
      '{"entries":[]}',
    );
    expect(agent(made).write('price.ts', WITHOUT).notes).toContain('cart.ts:2');
  });

  test('the hook was copied alone', () => {
    const made = repo({ 'price.ts': PRICE, 'cart.ts': CART });
    const claude = agent(made);
    claude.hookFile = join(made.base, 'hook.cjs');
    copyFileSync(HOOK, claude.hookFile);
    expect(claude.write('price.ts', WITHOUT).permission).toBeUndefined();
    const { assessment } = made.ledger().find(({ type }) => type === 'assessment');
    expect(assessment.missing_evidence.join()).toContain('dependents of price.ts');
  });
});
