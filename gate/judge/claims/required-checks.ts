import { type Finding, finding } from '../../record/model/finding.ts';
import { isCheck } from '../runs/check-command.ts';
import { type CheckResult, worstResult } from '../runs/run.ts';
import type { Staleness } from './stale.ts';
import type { WatchedRun } from './watched-runs.ts';

type CheckState = { state: CheckResult['result'] | 'absent' } | { state: 'stale'; changed: string };

/** Whether a check has passed on the source as it now is, by the runs that gate saw. They come oldest first. */
export function judgeCheck(check: string, runs: WatchedRun[], staleness: Staleness): CheckState {
  const own = runs.filter(({ command }) => isCheck(command, check));
  // Only a `required` run is known to have been the whole check.
  const telling = own.filter(({ kind, result }) => kind === 'required' || result === 'failed');
  const last = telling.findLast((run) => staleness(run) === null) ?? telling.at(-1);
  if (!last) return { state: 'absent' };
  const changed = staleness(last);
  if (changed !== null) return { state: 'stale', changed };
  if (last.result !== 'unknown') return { state: last.result };
  // A log that is read afterwards gives its result to the test run of that call.
  const parts = own.filter(({ kind, call_id }) => kind !== 'required' && call_id === last.call_id);
  return { state: worstResult(parts.map(({ result }) => result)) };
}

/** The config's `checks` that have not passed, as a session's report words them. `tree` stands for the state of the source. */
export function requiredFindings(
  required: string[],
  runs: WatchedRun[],
  staleness: Staleness,
  tree: string,
): Finding[] {
  return required.flatMap((check) => {
    const judged = judgeCheck(check, runs, staleness);
    const key = { key: `${check}:${tree}` };
    if (judged.state === 'passed') return [];
    if (judged.state === 'failed') return finding('check failed', check, key);
    if (judged.state === 'pending') return finding('check pending', `${check} is still running`, key);
    if (judged.state === 'stale')
      return finding('check not run', `${check}: ${judged.changed} changed after the last run`, key);
    return finding(
      'check not run',
      judged.state === 'unknown' ? `${check}: its last run does not show its result` : check,
      key,
    );
  });
}
