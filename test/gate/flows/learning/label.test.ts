import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadCheck } from '../../../support/compiler-bundle.ts';
import { repo } from '../../../support/repo.ts';

const home = mkdtempSync(join(tmpdir(), 'gate-test-'));
afterAll(() => rmSync(home, { recursive: true, force: true }));
const { pastChanges, loadBundle } = loadCheck(home);

const CONFIG = { compilerOptions: { strict: true, lib: ['es5'], module: 'preserve', types: [] }, include: ['src'] };
const labelled = async (made) =>
  (await pastChanges(made.root, { most: 20 })).map(loadBundle('compiler').labeller(made.root));
const errorsOf = async (made) =>
  (await labelled(made)).map(({ path, errors }) => [
    path,
    errors?.map((error) => `${error.path}:${error.line} ${error.code}`),
  ]);

test('each file of a commit is labelled alone, by new errors in any other file, and the worktree plays no part', async () => {
  const made = repo({
    'tsconfig.json': CONFIG,
    'src/a.ts': 'export const id = () => 1;',
    'src/b.ts': "import { id } from './a';\nexport const first = id();",
    'src/c.ts': "import { first } from './b';\nconst old: boolean = first;\nfirst.toFixed();",
    'test/a.test.ts': "import { id } from '../src/a';\nid() * 2;",
  });
  made.commit({
    'src/a.ts': "export const id = () => '1';",
    'src/c.ts': "import { first } from './b';\nfirst.trim();",
    'src/new.ts': 'export {};',
    'test/a.test.ts': '',
    'README.md': 'Notes',
  });
  made.write({ 'src/b.ts': 'uncommitted' });
  expect(await errorsOf(made)).toEqual([
    ['src/a.ts', ['src/c.ts:3 2339', 'test/a.test.ts:2 2362']],
    ['src/c.ts', []],
  ]);
  expect(made.sh('git status --porcelain')).toBe(' M src/b.ts\n');
});

test('a global declaration reaches files that do not import it', async () => {
  const made = repo({
    'tsconfig.json': CONFIG,
    'src/env.d.ts': 'declare const MODE: string;',
    'src/a.ts': 'export const mode: string = MODE;',
  }).commit({ 'src/env.d.ts': 'declare const MODE: number;' });
  expect(await errorsOf(made)).toEqual([['src/env.d.ts', ['src/a.ts:1 2322']]]);
});

test('installed packages give their types', async () => {
  const made = repo({
    '.gitignore': 'node_modules',
    'tsconfig.json': CONFIG,
    'node_modules/pad/index.d.ts': 'export function pad(text: string): string;',
    'src/a.ts': "export const id = '1';",
    'src/b.ts': "import { pad } from 'pad';\nimport { id } from './a';\npad(id);",
  }).commit({ 'src/a.ts': 'export const id = 1;' });
  expect(await errorsOf(made)).toEqual([['src/a.ts', ['src/b.ts:3 2345']]]);
});

test('under a broken tsconfig the outcome is unknown, not a success', async () => {
  const made = repo({ 'tsconfig.json': '{ "compilerOptions": { "lib": ["es5"]', 'src/a.ts': 'export {};' });
  made.commit({ 'src/a.ts': 'export const a = 1;' });
  expect(await labelled(made)).toMatchObject([
    { errors: null, unknown: expect.stringContaining('tsconfig.json is broken') },
  ]);
});

test('history is read newest first, up to a limit, and a sweeping commit is sampled', async () => {
  const all = (text) => Object.fromEntries([...'abcdefghijkl'].map((name) => [`${name}.ts`, text]));
  const made = repo(all('1')).commit(all('2')).commit({ 'l.ts': '3' });
  const names = async (options) => (await pastChanges(made.root, options)).map(({ path }) => path[0]);
  expect(await names({ most: 20 })).toEqual([...'lacegik']);
  expect(await names({ most: 2, from: 'HEAD~' })).toEqual([...'ac']);
});
