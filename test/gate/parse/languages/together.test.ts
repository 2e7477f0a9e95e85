import { cpSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { HOOK, repo } from '../../../support/repo.ts';
import { assess, places } from './support.ts';

const MIXED = {
  'web/price.ts': 'export function price(): void {}\n',
  'web/cart.ts': "import { price } from './price';\nprice();\n",
  'api/price.py': 'def price(): pass\n',
  'api/cart.py': 'from price import price\nprice()\n',
  'api/go.mod': 'module api\n',
  'api/price.go': 'package api\nfunc price() {}\n',
  'api/cart.go': 'package api\nfunc cart() { price() }\n',
  'api/price.rb': 'def price; end\n',
};
const CHANGED = {
  'web/price.ts': 'export function price(n: number): void {}\n',
  'api/price.py': 'def price(n): pass\n',
  'api/price.go': 'package api\nfunc price(n int) {}\n',
  'api/price.rb': 'def price(n); end\n',
};

test('each language of one candidate has its own users, and any other is missing evidence', () => {
  const { breaks, missing_evidence } = assess(repo(MIXED), CHANGED);
  expect(places(breaks).sort()).toEqual(['api/cart.go:2', 'api/cart.py:2', 'web/cart.ts:2']);
  expect(missing_evidence).toEqual(['dependents of api/price.rb: gate does not index its language']);
});

test('configuration that is damaged or absent is missing evidence for its own language only', () => {
  const made = repo(MIXED).write({ 'api/go.mod': null, 'tsconfig.json': '{' });
  expect(assess(made, CHANGED).missing_evidence).toEqual([
    expect.stringContaining('api/price.go: no go.mod lies above it'),
    expect.stringContaining('api/price.rb'),
    expect.stringContaining('web/price.ts: tsconfig.json:1'),
  ]);
});

test.each([
  ['py', 'from price import price\nprice(n=1)\n'],
  ['go', 'package api\nfunc cart() { price(1) }\n'],
])('a broken caller in .%s is an obligation until it fits again', (extension, mended) => {
  const worker = agent(repo(MIXED));
  const [path, user] = [`api/price.${extension}`, `api/cart.${extension}`];
  expect(worker.write(path, CHANGED[path])).toMatchObject({
    permission: undefined,
    notes: expect.stringContaining(`${user}:2`),
  });
  expect(worker.stop().sentBack).toContain(`${user}:2 no longer fits price`);
  worker.write(user, mended);
  expect(worker.stop().stdout).not.toContain('still broken');
});

const SHOP = {
  'store.py': 'class Store:\n    def save(self): pass\n',
  'app.py':
    'from store import Store\nclass Log:\n    def save(self): pass\nclass App:\n    def __init__(self, store: Store):\n        self.store = store\n        self.log = Log()\n',
  'main.py':
    'from app import App\ndef run(app: App, other):\n    app.store.save()\n    app.log.save()\n    other.save()\n',
};
const STRICTER = { 'store.py': 'class Store:\n    def save(self, force): pass\n' };

test('--deep follows declared types, and says that no compiler was asked', () => {
  const made = repo(SHOP);
  expect(places(assess(made, STRICTER).breaks)).toEqual(['main.py:3?', 'main.py:4?', 'main.py:5?']);
  const deep = assess(made, STRICTER, ' --deep');
  expect(places(deep.breaks)).toEqual(['main.py:3', 'main.py:5?']);
  expect(deep.missing_evidence).toEqual([
    expect.stringContaining('compiler check of store.py: gate has none for Python'),
  ]);
});

test('at Stop, only the matches by name that declared types confirm send the agent back', () => {
  const worker = agent(repo(SHOP));
  worker.write('store.py', STRICTER['store.py']);
  expect(worker.stop().sentBack.match(/main\.py:\d|also line/g)).toEqual(['main.py:3']);
});

test('a syntax error that was sent twice is an obligation, and what the grammar never knew is not', () => {
  const start = 'def f(a):\n    return g(a ?? 1)\n\ndef h():\n    pass\n';
  const worker = agent(repo({ 'a.py': start }));
  const broken = start.replace('h():', 'h()');
  expect([worker.write('a.py', broken).permission, worker.write('a.py', broken).permission]).toEqual([
    'deny',
    undefined,
  ]);
  expect(worker.stop().sentBack).toContain('does not parse');
  worker.write('a.py', start.replace('pass', 'return 1'));
  expect(worker.stop().stdout).not.toContain('does not parse');
});

/** An agent whose hook is a copy of the build, which shows by its caches what it has loaded. */
function withOwnHook(made) {
  const folder = join(made.base, 'runtime');
  cpSync(dirname(HOOK), folder, {
    recursive: true,
    filter: (path) => !/\.cache|compiler/.test(path.slice(dirname(HOOK).length)),
  });
  return { folder, worker: Object.assign(agent(made), { hookFile: join(folder, 'hook.cjs') }) };
}

test('a call loads the grammar that it needs and no other', () => {
  const made = repo(MIXED);
  made.gate('index');
  const { folder, worker } = withOwnHook(made);
  const loaded = () =>
    readdirSync(folder).flatMap((name) => /^(python|go|rust|java)\.cjs\.cache$/.exec(name)?.[1] ?? []);
  worker.ask('git status');
  worker.write('web/price.ts', 'export function price(): void { price(); }\n');
  expect(loaded()).toEqual([]);
  worker.write('api/price.py', 'def price(): price()\n');
  expect(loaded()).toEqual(['python']);
});

test.each([
  ['its grammar is not installed', (_, folder) => rmSync(join(folder, 'tree-sitter-python.wasm')), 'is not installed'],
  [
    'WebAssembly is switched off',
    (made) => Object.assign(made.env, { NODE_OPTIONS: '--jitless' }),
    'could not be parsed',
  ],
])('when %s, a write passes with missing evidence', (_, spoil, why) => {
  const made = repo(MIXED);
  const { folder, worker } = withOwnHook(made);
  spoil(made, folder);
  expect(worker.write('api/price.py', CHANGED['api/price.py']).permission).toBeUndefined();
  expect(JSON.stringify(made.ledger())).toContain(why);
});

test.each([
  ['a.py', (more) => `# A price.\ndef f(a${more}):\n    pass\n`, ', b', 'b.py', '# A cart.\nfrom a import f\nf(1)\n'],
  [
    'A.java',
    (more) => `// A price.\nclass A {\n  static void f(int a${more}) {}\n}\n`,
    ', int b',
    'B.java',
    '// A cart.\nclass B {\n  void g() { A.f(1); }\n}\n',
  ],
])('in %s, a carriage return alone ends a line', (path, source, parameter, user, use) => {
  const withCr = (text) => text.replaceAll('\n', '\r');
  const made = repo({ [path]: withCr(source('')), [user]: withCr(use) });
  const { breaks, missing_evidence } = assess(made, { [path]: withCr(source(parameter)) });
  expect([places(breaks), missing_evidence]).toEqual([[`${user}:3`], []]);
});
