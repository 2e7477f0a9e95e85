import { describe, expect, test } from 'vitest';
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
  ])('claims nothing: %s', (message) => expect(kinds(message)).toBe(''));
});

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
  ])('%s after %j', (message, commands, state) => {
    const runs = commands.flatMap(([command, output], at) =>
      read(command, output).map((run) => ({ ...run, at, event_index: at, call_id: `${at}` })),
    );
    expect(judgeClaim(readClaims(message)[0], runs, () => null).state).toBe(state);
  });
});
