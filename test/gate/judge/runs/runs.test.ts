import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bearsOn } from '../../../../gate/judge/runs/extent.ts';
import { runsOf } from '../../../../gate/judge/runs/run.ts';
import { classify } from '../../../../gate/parse/shell/classify.ts';
import { hostRules } from '../../../../hooks/host-rules.ts';

const found = (command) => classify(command, { cwd: '/app', root: '/app', home: '/home/dev', hosts: hostRules.shell });
const read = (command, output = '', status = 'succeeded', scriptOf?) =>
  runsOf(command, found(command), { status, output }, [], scriptOf);
const results = (...args: Parameters<typeof read>) =>
  Object.fromEntries(read(...args).map(({ kind, result }) => [kind, result]));

const RECORDED = JSON.parse(readFileSync(new URL('../../../fixtures/runners.json', import.meta.url), 'utf8'));

describe.each(RECORDED)('$name', ({ command, exit, output, expect: expected }) => {
  test('is read with its exit status', () => {
    expect(results(command, output, exit === 0 ? 'succeeded' : 'failed')).toEqual(expected);
  });
  test('is read from its output alone', () => {
    expect(results(command, output, 'unknown')).toEqual(expected);
  });
});

const [PASS, FAIL] = ['3 passed in 0.1s', '1 failed in 0.1s'];

test.each([
  ['pytest', PASS, 'failed', { test: 'failed' }],
  ['source .venv/bin/activate && pytest', '', 'failed', { test: 'failed' }],
  ['./migrate && pytest', '', 'failed', { test: 'unknown' }],
  ['pytest && ./upload', PASS, 'failed', { test: 'passed' }],
  ['pytest; ./upload', PASS, 'failed', { test: 'passed' }],
  ['tsc && pytest', PASS, 'failed', { typecheck: 'passed', test: 'failed' }],
  ['tsc && eslint .', '', 'failed', { typecheck: 'unknown', lint: 'unknown' }],
  ['pytest | tail', `sh: 1: convert: not found\n${PASS}`, 'succeeded', { test: 'passed' }],
  [
    'npm test | tail; npm run docs',
    `${PASS}\nnpm error Lifecycle script \`docs\` failed with error:`,
    'failed',
    { test: 'passed' },
  ],
  [
    'turbo run lint build test',
    PASS,
    'failed',
    { lint: 'unknown', build: 'unknown', test: 'unknown', other: 'failed' },
  ],
  ['env CI=1 ./scripts/test.sh', '', 'succeeded', { test: 'passed' }],
  ['with-secrets --profile ci -- npm run lint', '', 'succeeded', { lint: 'passed' }],
  ['with-secrets -- pytest', PASS, 'failed', { test: 'failed' }],
  ['shorten pytest -q | tail', PASS, 'succeeded', { test: 'passed' }],
  ['rtk test bun run test', ' 3 pass\n 0 fail', 'succeeded', { test: 'passed' }],
  ['tracker add pytest', 'added', 'succeeded', { test: 'unknown' }],
  ['tracker add "run npm test"', 'added', 'succeeded', {}],
  ['which pytest', '/usr/bin/pytest', 'succeeded', {}],
  ['./scripts/verify', '', 'succeeded', { other: 'passed' }],
  ['./scripts/verify', '$ tsc --noEmit', 'succeeded', { other: 'passed', typecheck: 'passed' }],
  ['pytest | grep -E "FAILED|ERROR"', '', 'failed', { test: 'passed' }],
  ['pytest | grep -i error', 'E   OSError', 'succeeded', { test: 'unknown' }],
  ['eslint . | grep Button', '', 'succeeded', { lint: 'unknown' }],
  ['flake8 | tail', 'a.py:1:1: F401 os imported but unused', 'succeeded', { lint: 'unknown' }],
  ['mypy . 2>&1 | tail -1', "ModuleNotFoundError: No module named 'plugin'", 'succeeded', { typecheck: 'unknown' }],
  ['tsc | tail; pytest | tail', `ValueError: logged\n${PASS}`, 'succeeded', { typecheck: 'passed', test: 'passed' }],
  ['tsc | wc -l', '14\n', 'succeeded', { typecheck: 'unknown' }],
  ['tsc | wc -l', '0\n', 'succeeded', { typecheck: 'passed' }],
  ['tsc --showConfig', '{}', 'succeeded', { typecheck: 'unknown' }],
  ['cargo test --no-run', '', 'succeeded', { test: 'unknown' }],
  ['cargo test --no-run', 'error: could not compile `a`', 'failed', { test: 'failed' }],
  ['git commit -m x', '  ✓ lint (3 ms)', 'succeeded', {}],
  ['make build | tail', 'a.c:1:1: warning: unused variable', 'succeeded', { build: 'passed' }],
  ['rubocop | tail', '12 files inspected, 2 offenses detected', 'succeeded', { lint: 'failed' }],
  ['git stash && pytest; git stash pop', FAIL, 'succeeded', { test: 'unknown' }],
  ['git stash && pytest; git stash pop', PASS, 'succeeded', { test: 'unknown' }],
  ['cp a.py /tmp; sed -i s/a/b/ a.py; pytest; cp /tmp/a.py .', FAIL, 'succeeded', { test: 'unknown' }],
  ['pytest; sed -i s/a/b/ a.py; pytest | tail', `${FAIL}\n${PASS}`, 'succeeded', { test: 'unknown' }],
  ['git stash; pytest; git stash pop; pytest', `${FAIL}\n${PASS}`, 'succeeded', { test: 'unknown' }],
  ['git stash pop && pytest | tail', FAIL, 'succeeded', { test: 'failed' }],
  ['pytest | tail; cp out.xml /tmp', FAIL, 'succeeded', { test: 'failed' }],
  ['git commit -m "3 passed in 0.1s"', '[main 1a2b3c4] 3 passed in 0.1s', 'succeeded', {}],
  ['git push', 'mypy.....Passed\nruff.....Failed', 'failed', { typecheck: 'passed', lint: 'failed' }],
  ['git commit -m x', '[COMPLETED] eslint --fix\n  ✔ builds the index', 'succeeded', { lint: 'passed' }],
])('%s, printing %j and ending as %s', (command, output, status, expected) => {
  expect(results(command, output, status)).toEqual(expected);
});

test.each([
  ['tsc --noEmit', false, 'passed'],
  ['tsc --noEmit\necho done', true, 'passed'],
  ['tsc --noEmit || exit 1\necho done', false, 'passed'],
  ['tsc --noEmit\necho done', false, 'unknown'],
  ['tsc --noEmit || true', true, 'unknown'],
  ['if [ -n "$CI" ]; then tsc --noEmit; fi', true, 'unknown'],
])('a quiet hook %j, with errexit %s', (text, stopsAtFailure, typecheck) => {
  const scriptOf = () => ({ text, stopsAtFailure, found: found(text) });
  expect(results('git commit -qm x', '', 'succeeded', scriptOf)).toEqual({ typecheck });
  expect(results('git commit --no-verify -qm x', '', 'succeeded', scriptOf)).toEqual({});
});

test.each([
  ['env HOME=/tmp/x ./node_modules/.bin/vitest run', undefined],
  ['pytest tests/ -c ci/pytest.ini --maxfail 2', undefined],
  ['go test -count 1 ./...', undefined],
  ['npm run test:unit', undefined],
  ['uv run python -m pytest -m "not slow"', undefined],
  ['make -k test', undefined],
  ['npx mocha -t 5000', undefined],
  ['pytest -W error::DeprecationWarning --junitxml out/report.xml', undefined],
  ['python -m unittest discover -s tests -t .', undefined],
  ['go test -coverprofile cover/out.txt ./...', undefined],
  ['cargo test -F serde', undefined],
  ['dotnet test App.sln', undefined],
  ['npx nx run-many -t test', undefined],
  ['npx tsc --project tsconfig.json', undefined],
  ['npx eslint . --ext .ts,.tsx', undefined],
  ['npx tsc --project web/tsconfig.json', ['web']],
  ['npx mocha -f adds', ['adds']],
  ['npx jest -o', ['-o']],
  ['python -m unittest shop.test_cart', ['shop.test_cart']],
  ['cargo test --bin app', ['app']],
  ['cargo nextest run parser', ['parser']],
  ['./gradlew :core:test', ['core']],
  ['bundle exec rspec -e adds', ['adds']],
  ['ctest -R cart', ['cart']],
  ['npx nx affected -t test', ['affected']],
  ['dart test', undefined],
  ['node --test', undefined],
  ['node --test --test-reporter=spec test/', undefined],
  ['node --test a.test.js', ['a.test.js']],
  ['cargo test --test cli', ['cli']],
  ['cargo test --workspace', undefined],
  ['npx vitest run --config a/vitest.config.ts', undefined],
  ['pytest tests/test_a.py::test_b', ['tests/test_a.py::test_b']],
  ['pytest -k "slow and db"', ['slow and db']],
  ['go test ./store/...', ['./store/...']],
  ['cargo test -p core parser', ['core', 'parser']],
  ['npm test -- chart', ['chart']],
  ['pnpm --filter web test', ['web']],
])('%s chooses %j', (command, parts) => {
  expect(read(command)).toMatchObject([{ narrowed: parts !== undefined, parts }]);
});

test.each([
  ['cargo clippy', 'a.py', false],
  ['cargo test', 'a.rs', true],
  ['pytest', 'web/a.ts', false],
  ['pytest', 'schema.sql', true],
  ['tsc', 'deploy.sh', false],
  ['make test', 'a.py', true],
])('%s and a change to %s', (command, path, bears) => expect(bearsOn(read(command)[0], path)).toBe(bears));
