import { basename, dirname } from 'node:path';
import { expect, test } from 'vitest';
import { classify } from '../../../../gate/parse/shell/classify.ts';
import { hostRules } from '../../../../hooks/host-rules.ts';
import { folder } from '../../../support/repo.ts';
import { MONOREPO, RUNS } from './monorepo.ts';

const within = ({ root }, command) =>
  classify(command, { cwd: root, root, home: '/Users/dev', hosts: hostRules.shell });

function scriptsRun(place, command) {
  const paths = within(place, command).effects.flatMap(({ file }) => file?.path ?? []);
  const names = paths.map(
    (path) => `${dirname(path) === place.root ? 'root' : basename(dirname(path))}/${basename(path, '.ran')}`,
  );
  return names.sort().join(' ');
}

test('each tool runs the scripts that the real one does', () => {
  const place = folder(MONOREPO);
  expect(RUNS.map(([command]) => [command, scriptsRun(place, command)])).toEqual(RUNS);
});

test('a selection that depends on the shell or on history could be any package', () => {
  const place = folder(MONOREPO);
  const commands = [
    'pnpm -F "$P" push',
    'pnpm -F "...[main]" push',
    'pnpm -F "![main]" push',
    'nx affected -t push',
    'lerna run push --since main',
  ];
  expect(commands.map((command) => scriptsRun(place, command))).toEqual(commands.map(() => 'db/push'));
});

test('arguments reach a script through the root script and the task runner', () => {
  const place = folder({
    ...MONOREPO,
    'package.json': { workspaces: ['packages/**'], scripts: { push: 'turbo run push --only --' } },
    'packages/data/db/package.json': { name: 'db', scripts: { push: 'drizzle-kit push' } },
  });
  const destroys = (command) => within(place, command).effects.some(({ rule }) => rule === 'db.destroy');
  expect(['pnpm push', 'pnpm push --force', 'pnpm -F db push --force'].map(destroys)).toEqual([false, true, true]);
});

test('a check in hundreds of packages is one check, and leaves the rest of the command readable', () => {
  const scripts = { test: 'tsc && node ../../run.js', build: 'pnpm -r test' };
  const packages = Array.from({ length: 400 }, (_, index) => [
    `packages/p${index}/package.json`,
    { name: `p${index}`, scripts: index === 399 ? { ...scripts, test: 'prisma migrate reset' } : scripts },
  ]);
  const place = folder({
    ...Object.fromEntries(packages),
    'package.json': { workspaces: ['packages/*'] },
    'run.js': `// ${'a'.repeat(100_000)}`,
  });
  for (const [command, kind] of [
    ['pnpm -r test', 'test'],
    ['turbo build', 'build'],
    ['nx run-many -t test', 'test'],
    ['yarn workspaces foreach -A run test', 'test'],
  ]) {
    const { checks, effects, problem } = within(place, `${command}; rm a`);
    expect(problem).toBeUndefined();
    expect(checks.filter((check) => check.kind === kind).map((check) => check.command)).toEqual([command]);
    expect(effects.map(({ rule }) => rule)).toEqual(['db.destroy', 'files.delete']);
  }
});
