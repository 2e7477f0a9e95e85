import { expect, test } from 'vitest';
import { checksFor, repositoryChecks } from '../../../../gate/judge/checks/repository-checks.ts';
import { hostRules } from '../../../../hooks/host-rules.ts';
import { folder } from '../../../support/repo.ts';

function surroundings(files) {
  const { root, env } = folder(files);
  return { root, cwd: root, home: env.HOME, hosts: hostRules.shell };
}
const named = (checks) => checks.map(({ kind, command }) => `${kind}: ${command}`);
const workflow = (on, ...steps) =>
  `on: ${on}\njobs:\n  ci:\n    steps:\n${steps.map((step) => `      - run: ${step}\n`).join('')}`;

test.each([
  [
    { 'package.json': { scripts: { test: 'vitest', 'lint:fix': 'eslint --fix', lint: 'eslint .', dev: 'vite' } } },
    ['test: npm test', 'lint: npm run lint'],
  ],
  [
    {
      'package.json': { scripts: { 'type-check': 'tsc', 'format:check': 'prettier -c .', build: 'tsup' } },
      'bun.lock': '',
    },
    ['typecheck: bun run type-check', 'format: bun run format:check', 'build: bun run build'],
  ],
  [{ 'package.json': { packageManager: 'pnpm@9', scripts: { check: 'svelte-check' } } }, ['typecheck: pnpm run check']],
  [{ 'package.json': { scripts: { test: 'echo "Error: no test specified" && exit 1', format: 'prettier -w .' } } }, []],
  [{ 'package.json': '{"scripts": ' }, []],
  [{ 'package.json': { scripts: [] }, 'mise.toml': '[tasks' }, []],
  [
    { Makefile: '.PHONY: test\ntest:\n\tgo test ./...\n', 'go.mod': '', '.golangci.yml': '' },
    ['test: make test', 'lint: golangci-lint run'],
  ],
  [{ justfile: 'lint:\n  ruff check\n' }, ['lint: just lint']],
  [{ 'mise.toml': '[tasks.test]\nrun = "go test ./..."\n' }, ['test: mise run test']],
  [{ 'Taskfile.yml': 'version: 3\nvars:\n  test: x\ntasks:\n  lint:\n    cmds: [revive]\n' }, ['lint: task lint']],
  [
    { 'pyproject.toml': '[tool.pytest.ini_options]\n[tool.ruff.lint]\n[tool.mypy]\n' },
    ['test: pytest', 'typecheck: mypy .', 'lint: ruff check'],
  ],
  [{ 'pyproject.toml': '[project]\nname = "a"\n' }, []],
  [{ 'pom.xml': '', mvnw: '' }, ['test: ./mvnw test']],
  [
    {
      'Cargo.toml': '',
      '.github/workflows/ci.yml': workflow('[push]', 'cargo fmt --all --check', 'cargo clippy -- -D warnings'),
      '.github/workflows/tidy.yml': workflow('schedule', 'ruff check'),
    },
    ['test: cargo test', 'format: cargo fmt --all --check', 'lint: cargo clippy -- -D warnings'],
  ],
  [{ '.github/workflows/fix.yml': workflow('push', 'cargo fmt', 'npx prettier --write .') }, []],
])('%j names %j', (files, expected) => expect(named(repositoryChecks(surroundings(files)))).toEqual(expected));

test('only the checks that bear on the changed files count, from the outermost folder that has any', () => {
  const app = surroundings({
    'package.json': { scripts: { test: 'turbo run test' } },
    'packages/a/package.json': { scripts: { lint: 'eslint .' } },
    'my api/pyproject.toml': '[tool.ruff]\n',
  });
  expect(named(checksFor(app, ['packages/a/index.ts']))).toEqual(['test: npm test']);
  expect(checksFor(app, ['my api/src/a.py'])).toMatchObject([
    { command: "cd 'my api' && ruff check", source: 'my api/pyproject.toml' },
  ]);
  expect(checksFor(app, ['tools/a.rb'])).toEqual([]);
});
