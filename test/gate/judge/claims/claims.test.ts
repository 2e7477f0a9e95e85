import { describe, expect, test } from 'vitest';
import { admitsFailure } from '../../../../gate/judge/claims/admissions.ts';
import { judgeClaim } from '../../../../gate/judge/claims/judge-claims.ts';
import { readClaims } from '../../../../gate/judge/claims/read-claims.ts';
import { runsOf } from '../../../../gate/judge/runs/run.ts';
import { classify } from '../../../../gate/parse/shell/classify.ts';
import { hostRules } from '../../../../hooks/host-rules.ts';

const kinds = (message) =>
  readClaims(message)
    .map(({ kind }) => kind)
    .sort()
    .join(' ');

describe('a final message', () => {
  test.each([
    ['All tests pass.', 'test'],
    ['Fixed the parser and all 42 tests are now passing.', 'test'],
    ["I didn't change the API, and all tests pass.", 'test'],
    ['The test suite is green.', 'test'],
    ['I ran the tests and they pass.', 'test'],
    ['`npm test` passes.', 'test'],
    ['It passes all the tests.', 'test'],
    ['Tests: 12/12 passed', 'test'],
    ['- ✅ **63 tests** pass\n- ✅ **Linting** passes', 'lint test'],
    ['Tests, lint and typecheck all pass.', 'lint test typecheck'],
    ['All green - tests pass and lint is clean.', 'lint test'],
    ['The build succeeds.', 'build'],
    ['No type errors.', 'typecheck'],
    ['| Tests | ✅ |', 'test'],
    ['All checks pass.', 'checks'],
    ['12 of 12 passing.', 'checks'],
    ['The suite is green.', 'test'],
    ['go build, go vet and go test all pass.', 'build lint test'],
    ['Lint, format and tests are all green.', 'lint test'],
    ['Type check: no errors', 'typecheck'],
    ['Created commit 3f2a9c1.', 'commit'],
    ['Everything passes locally.', 'checks'],
    ['Added a parser (5 tests, all passing).', 'test'],
    ['1697 tests, 0 failures.', 'test'],
    ['12 of 12 tests pass.', 'test'],
    ['Tests: 12 of 12 passed.', 'test'],
    ['Build/vet/tests green.', 'build lint test'],
    ['`make verify` passed.', 'checks'],
    ['`cargo clippy` is clean, and `go test ./store/...` passed.', 'lint test'],
    ['The pre-commit hook (tests, lint) passed.', 'lint test'],
    ['All checks are green (mypy, ruff).', 'lint typecheck'],
    ['Validation passed:\n\n- `npm run lint`\n- `npx tsc --noEmit`\n- `git diff --check`', 'lint typecheck'],
    ['Test plan:\n- [x] Tests pass\n- [ ] Lint passes', 'test'],
    ['I fixed the typo, committed it as 7c1d9e2 and pushed it to origin.', 'commit push'],
    ['Committed and pushed to `main`.', 'commit push'],
    ['The changes are committed.', 'commit'],
    ['Typecheck, lint, and the full test suite pass.', 'lint test typecheck'],
    ['rspec: 230 examples, 0 failures', 'test'],
    ['`tsc --noEmit` exits 0.', 'typecheck'],
    ['Clippy reports no warnings.', 'lint'],
    ['**Results**\n- Tests pass', 'test'],
    ['Works as expected: all tests pass.', 'test'],
  ])('claims: %s', (message, expected) => expect(kinds(message)).toBe(expected));

  test.each([
    'Next I will make sure all tests pass.',
    'The tests should pass now.',
    'Once the tests pass, we can merge.',
    'If you rebase and all tests pass, merge it.',
    'The tests do not pass yet.',
    "The tests don't pass.",
    'Not all tests pass.',
    'I could not confirm that the tests pass.',
    'Only 3 tests pass.',
    '10/12 tests pass.',
    '10 of 12 tests pass.',
    'Do the tests pass?',
    'The README says "all tests pass".',
    '> All tests pass',
    '```\nAll tests passed\n```',
    'The test passes a null to the parser.',
    'I did a lint pass.',
    'I changed the tests to pass the config in.',
    '- [ ] All tests pass',
    'Acceptance criteria:\n- All tests pass',
    'The tests passed before my change.',
    'The CI tests passed.',
    'I updated src/test.ts and docs/build.md.',
    'I had to clean the build folder, and wrote a test: ok is its name.',
    'Run `npm test` to check that the tests pass.',
    'The worker has its tests passing.',
    'Dana reports that the tests pass.',
    'GitHub CI:\n- All checks pass',
    'A mocked clock means the tests pass at any hour.',
    'The request goes on after its validation passes.',
    'The bounds checks pass the index on.',
    'My manual tests pass.',
    '3 of the tests pass.',
    'The tests passed because the mock swallowed the error.',
    'Nothing is committed yet.',
    'I have not pushed.',
    'Pushed the filter down into the query.',
    'The transaction is committed, and the event is pushed.',
    'Once it is committed, I can push.',
    '**Next steps**\n- Tests pass on Windows',
    'Success criteria\n\n- Build succeeds',
    'Definition of done: tests pass, lint is clean.',
    '**Expected result:** all tests pass.',
    '| Step | Goal |\n|---|---|\n| 1 | Tests pass |',
    'Get the build green.',
    'Before my change, all tests passed.',
    'The author notes that tests pass locally.',
    'In theory the tests pass.',
    "Yesterday's build passed.",
    'Tests: 0 passed, 4 failed',
  ])('claims nothing: %s', (message) => expect(kinds(message)).toBe(''));
});

test.each([
  ['Unit tests pass (the other failures are pre-existing).', 'test', true],
  ['The only failure is the e2e test, which needs a database.', 'test', true],
  ['Lint passes, and 2 tests still fail.', 'lint', false],
  ['The type check fails in an old file.', 'typecheck', true],
  ['78 tests pass, with 0 failures.', 'test', false],
  ['The handler now only logs errors.', 'test', false],
  ['I fixed the 2 remaining failures.', 'test', false],
  ['The upload now only retries if it fails.', 'test', false],
  ['### Remaining\n- 2 tests still fail on Windows', 'test', true],
  ['Acceptance criteria:\n- The build fails on a type error', 'build', false],
  ['Failing tests:\n- `test_a`', 'test', true],
  ['I fixed the failing tests:\n- `test_a`', 'test', false],
  ["I couldn't get `test_login` to pass.", 'test', true],
  ['tsc complains about a missing declaration.', 'typecheck', true],
  ['The type check still reports one error.', 'typecheck', true],
  ['ESLint finds 3 errors in the old module.', 'lint', true],
  ['The linter reports an error when a name is unused.', 'lint', false],
  ['41 of 43 tests pass.', 'test', true],
  ['Lint (7/7 pass), and 1 pre-existing e2e failure.', 'lint', false],
  ['Two specs time out in the sandbox.', 'test', true],
  ['Requests now time out after 5 s, and a test covers it.', 'test', false],
  ['`npm test` exits 1 because of the coverage threshold.', 'test', true],
  ["It doesn't compile yet.", 'build', true],
  ['| Lint | ❌ |', 'lint', true],
  ['| | Before | After |\n|---|---|---|\n| Tests | ❌ | ✅ |', 'test', false],
])('%j admits a failure of %s: %s', (message, kind, admits) => expect(admitsFailure(message, kind)).toBe(admits));

const read = (command, output, status = 'succeeded') =>
  runsOf(
    command,
    classify(command, { cwd: '/app', root: '/app', home: '/home/dev', hosts: hostRules.shell }),
    { status, output },
    [],
  );
const result = (kind, ...args: Parameters<typeof read>) => read(...args).find((run) => run.kind === kind)?.result;

describe('a run', () => {
  test.each([
    [
      'npx vitest run',
      '\u001b[2m      Tests \u001b[22m \u001b[32m3 passed\u001b[39m (3)',
      ' Test Files  1 failed | 1 passed (2)\n Tests  3 passed (3)',
    ],
    ['npx jest', 'Tests:       1 skipped, 3 passed, 4 total', 'Tests:       1 failed, 3 passed, 4 total'],
    ['npx mocha', '  3 passing (5ms)', '  3 passing (5ms)\n  1 failing'],
    ['node --test', '# pass 3\n# fail 0', 'ℹ pass 2\nℹ fail 1'],
    ['pytest', '===== 3 passed, 1 xfailed in 0.1s =====', '===== 1 failed, 2 passed in 0.1s ====='],
    ['pytest -q', '3 passed in 0.1s', '2 passed, 1 error in 0.1s'],
    ['python -m unittest', 'Ran 3 tests in 0.001s\n\nOK', 'Ran 3 tests in 0.001s\n\nFAILED (failures=1)'],
    [
      'go test ./...',
      'ok  \tapp/a\t0.01s\n?   \tapp/b\t[no test files]',
      'FAIL\tapp/b [build failed]\nok  \tapp/a\t(cached)',
    ],
    [
      'cargo test',
      'test result: ok. 3 passed; 0 failed; 0 ignored',
      'test result: ok. 3 passed; 0 failed\ntest result: FAILED. 1 passed; 1 failed',
    ],
    [
      'mvn test',
      '[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0',
      '[ERROR] Tests run: 3, Failures: 0, Errors: 1, Skipped: 0',
    ],
    ['./gradlew test', 'BUILD SUCCESSFUL in 2s', '3 tests completed, 1 failed\nBUILD FAILED in 2s'],
    ['mise run test', '[test] ok  \tapp\t0.2s', '[test] --- FAIL: TestA (0.00s)'],
    [
      'pnpm -r test',
      'packages/a test:  Tests  3 passed (3)',
      'packages/a test:  Tests  3 passed (3)\npackages/b test:  Tests  1 failed (1)',
    ],
    ['./ci.sh', '3 passed in 0.1s', '1 failed in 0.1s'],
    ['pytest -s', '2 failed, 1 retried\n3 passed in 0.1s', '2 failed, 1 passed in 0.1s'],
    ['mix test', '3 doctests, 12 tests, 0 failures', '3 doctests, 12 tests, 1 failure'],
    [
      'swift test',
      'Executed 3 tests, with 0 failures (0 unexpected)',
      'Executed 3 tests, with 1 failure (0 unexpected)',
    ],
    ['flutter test', '00:03 +12: All tests passed!', '00:03 +11 -1: Some tests failed.'],
    [
      'bazel test //...',
      'Executed 3 out of 3 tests: 3 tests pass.',
      'Executed 3 out of 3 tests: 2 tests pass and 1 fails locally.',
    ],
  ])('of %s is read from its summary, through a pipe', (command, passed, failed) => {
    expect([passed, failed].map((output) => result('test', `${command} 2>&1 | tail`, output))).toEqual([
      'passed',
      'failed',
    ]);
  });

  test.each([
    ['test', 'npm test', '', 'succeeded', 'passed'],
    ['test', 'npm test', '', 'failed', 'failed'],
    ['test', './scripts/run-tests.sh', 'fine', 'succeeded', 'passed'],
    ['test', 'node latest.js', 'fine', 'succeeded', undefined],
    ['test', 'npm test > /dev/null || true', '', 'succeeded', 'unknown'],
    ['test', 'npm test > log; echo "exit: $?"', 'exit: 1', 'succeeded', 'failed'],
    ['test', 'npm test | tail', 'npm error Missing script: "test"', 'succeeded', 'failed'],
    ['test', 'echo "3 passed in 0.1s"', '3 passed in 0.1s', 'succeeded', undefined],
    ['typecheck', 'npx tsc --noEmit | head', '', 'succeeded', 'passed'],
    ['typecheck', 'npx tsc --noEmit | head', "a.ts(1,1): error TS2304: Cannot find name 'x'.", 'succeeded', 'failed'],
  ])('%s: %s, printing %j and ending as %s', (kind, command, output, status, expected) => {
    expect(result(kind, command, output, status)).toBe(expected);
  });
});

describe('a claim', () => {
  const [PASS, FAIL] = ['3 passed in 1s', '1 failed, 2 passed in 1s'];
  test.each([
    [
      'All tests pass.',
      [
        ['pytest', FAIL],
        ['pytest tests/test_a.py', PASS],
      ],
      'failed',
    ],
    [
      'The new tests pass.',
      [
        ['pytest', FAIL],
        ['pytest tests/test_a.py', PASS],
      ],
      'backed',
    ],
    [
      'All tests pass.',
      [
        ['pytest tests/test_a.py', FAIL],
        ['pytest -q', PASS],
      ],
      'backed',
    ],
    ['The other tests pass; 1 test still fails.', [['pytest', FAIL]], 'backed'],
    ['All tests pass. I fixed the 2 failing tests.', [['pytest', FAIL]], 'failed'],
    ['All tests pass.', [['npx tsc', '']], 'absent'],
    ['All tests pass.', [['pytest | head -1', 'collecting']], 'unread'],
    ['All tests pass.', [['npm test | tail', 'Everything is fine']], 'unsure'],
    ['All tests pass.', [['./scripts/ci.sh', '']], 'unsure'],
    ['All tests pass.', [['node script.js', '']], 'absent'],
    [
      'All 3 tests pass.',
      [
        ['pytest', FAIL],
        ['pytest tests/test_a.py', PASS],
      ],
      'backed',
    ],
    ['All checks pass.', [], 'absent'],
    ['All checks pass.', [['pytest', PASS]], 'backed'],
    [
      'All checks pass.',
      [
        ['pytest', FAIL],
        ['ruff check', ''],
      ],
      'failed',
    ],
    ['The PR is open. All checks pass.', [], 'unsure'],
    ['Lint is clean.', [['prettier --check .', '']], 'absent'],
    [
      'Lint is clean.',
      [
        ['ruff check | tail', 'Found 1 error.'],
        ['eslint .', ''],
      ],
      'failed',
    ],
    [
      '`npm run test:e2e` passed.',
      [
        ['npm run test:e2e', FAIL],
        ['npm run test:unit', PASS],
      ],
      'failed',
    ],
  ])('%s after %j', (message, commands, state) => {
    const runs = commands.flatMap(([command, output], at) =>
      read(command, output).map((run) => ({ ...run, at, event_index: at, call_id: `${at}` })),
    );
    expect(judgeClaim(readClaims(message)[0], runs, () => null).state).toBe(state);
  });
});
