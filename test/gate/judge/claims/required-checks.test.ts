import { expect, test } from 'vitest';
import { runClaims } from '../../../../gate/flows/verify/report-claims.ts';
import {
  checkFindings,
  failuresByKind,
  judgeCheck,
  judgeConfigured,
} from '../../../../gate/judge/claims/required-checks.ts';
import { isCheck } from '../../../../gate/judge/runs/check-command.ts';
import { type Run, type RunEnding, runsOf } from '../../../../gate/judge/runs/run.ts';
import { classify } from '../../../../gate/parse/shell/classify.ts';
import { hostRules } from '../../../../hooks/host-rules.ts';

const PASS = '      Tests  3 passed (3)\n';
const FAIL = '      Tests  1 failed | 2 passed (3)\n';
const fresh = (): null => null;

function ran(check: string, command: string, status: RunEnding['status'], output: string, at = 1): Run[] {
  const found = classify(command, { cwd: '/app', root: '/app', home: '/home/dev', hosts: hostRules.shell });
  return runsOf(command, found, { status, output }, [check]).map((run) => ({
    ...run,
    call_id: `call-${at}`,
    at,
    event_index: at,
  }));
}

test.each<[check: string, command: string, status: RunEnding['status'], output: string, state: string]>([
  ['npm test', 'npm run -s test', 'succeeded', '', 'passed'],
  ['npm test', 'CI=1 timeout 60 npm t 2>&1 | tail -5', 'succeeded', PASS, 'passed'],
  ['npm test', 'cd /app && npm run lint && npm test', 'succeeded', '', 'passed'],
  ['npm test', 'npm test > log; echo $?', 'succeeded', '0\n', 'passed'],
  ['npm test', 'npm test | tail', 'succeeded', FAIL, 'failed'],
  ['npm test', 'npm test', 'failed', `${PASS}Coverage is too low`, 'failed'],
  ['npm test', 'npm test > log || true', 'succeeded', '', 'unknown'],
  ['npm test', 'npm test', 'running', '', 'pending'],
  ['npm test', 'npm test -- one.test.ts', 'succeeded', PASS, 'absent'],
  ['npm test', 'npm test -- one.test.ts', 'failed', FAIL, 'failed'],
  ['npm test', 'npm run test:unit', 'succeeded', PASS, 'absent'],
  ['npm test', 'git commit -m "fix; npm test; done"', 'succeeded', '', 'absent'],
  ['npm test', 'cat > notes <<EOF\nnpm test\nEOF', 'succeeded', '', 'absent'],
  ['npm test', 'echo npm test && ./build.sh', 'succeeded', '', 'absent'],
  ['./test.sh', './test.sh one', 'succeeded', PASS, 'absent'],
  ['pytest', 'pytest -xq --tb=short', 'succeeded', '', 'passed'],
  ['npm test', 'npm test -- --run --reporter dot', 'succeeded', PASS, 'passed'],
  ['go test -race ./...', 'go test ./...', 'succeeded', '', 'absent'],
  ['pytest', 'pytest -q --collect-only', 'succeeded', '', 'absent'],
  ['pytest', 'uv run pytest', 'succeeded', '', 'passed'],
  ['pytest tests/unit', 'python -m pytest tests/unit', 'succeeded', '', 'passed'],
  ['tsc --noEmit', 'npx tsc --noEmit | head', 'succeeded', '', 'passed'],
  ['./ci.sh', '(cd /app && bash ./ci.sh)', 'succeeded', '', 'passed'],
  ['./ci.sh', './ci.sh | tail', 'succeeded', PASS, 'passed'],
  ['./ci.sh', 'set -o pipefail; ./ci.sh | tail', 'succeeded', '', 'passed'],
  ['./ci.sh', './ci.sh | tail', 'succeeded', '', 'unknown'],
  ['./ci.sh', './ci.sh', 'interrupted', '', 'unknown'],
  ['./ci.sh', './ci.sh &', 'succeeded', '', 'unknown'],
  ['./ci.sh', 'true || ./ci.sh', 'succeeded', '', 'unknown'],
  ['./ci.sh', './ci.sh; npm test', 'succeeded', PASS, 'unknown'],
  ['./ci.sh', './ci.sh', 'failed', PASS, 'failed'],
  ['npm run lint && npm test', 'npm run lint && npm test', 'succeeded', '', 'passed'],
  ['npm run lint && npm test', 'npm run lint && npm test', 'failed', '', 'failed'],
  ['npm run lint && npm test', 'npm test', 'succeeded', PASS, 'absent'],
])('%j after %j (%s, %j) is %s, for Stop and verify alike', (check, command, status, output, state) => {
  const runs = ran(check, command, status, output);
  expect(judgeCheck(check, runs, fresh).state).toBe(state);
  const unmet = state === 'passed' ? 0 : 1;
  expect(checkFindings([judgeConfigured({ kind: 'other', command: check }, runs, fresh)], [], 'tree')).toHaveLength(
    unmet,
  );
  expect(runClaims([], [check], runs)).toHaveLength(unmet);
});

test.each([
  ['npm run test 2>&1 | tail', 'npm test', true],
  ['npm test', 'CI=1 npm test', false],
  ['npm test || true', 'npm test', false],
  ['npm test | tail; true', 'npm test', false],
  ['bun test', 'bun run test', false],
  ['', ' ', false],
])('a report of %j is one of %j: %s', (command, check, same) => expect(isCheck(command, check)).toBe(same));

test('the last run decides, until the source changes', () => {
  const runs = [...ran('npm test', 'npm test', 'failed', FAIL), ...ran('npm test', 'npm t', 'succeeded', PASS, 2)];
  expect(judgeCheck('npm test', runs, fresh)).toEqual({ state: 'passed' });
  expect(judgeCheck('npm test', runs, () => 'a.ts')).toEqual({ state: 'stale', changed: 'a.ts' });
});

test('a log that is read afterwards gives the result', () => {
  const runs = ran('npm test', 'npm test > log 2>&1; true', 'succeeded', '');
  const read = runs.map((run): Run => (run.kind === 'test' ? { ...run, result: 'passed' } : run));
  expect([runs, read].map((some) => judgeCheck('npm test', some, fresh).state)).toEqual(['unknown', 'passed']);
});

test.each<[later: string, output: string, standing: string[]]>([
  ['ls', '', ['test']],
  ['npx vitest run a.test.ts', PASS, ['test']],
  ['pytest', '== 3 passed in 0.1s ==', ['test']],
  ['npx jest', 'Tests:       3 passed, 3 total', []],
  ['npx vitest run > log; true', '', []],
])('after a failed run, %j (%j) leaves these failures: %j', (later, output, standing) => {
  const runs = [...ran('x', 'npx vitest run', 'failed', FAIL), ...ran('x', later, 'succeeded', output, 2)];
  expect(failuresByKind(runs, fresh).map(({ kind }) => kind)).toEqual(standing);
});
