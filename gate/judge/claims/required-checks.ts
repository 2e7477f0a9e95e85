import { oneLine } from '../../base/text/printable.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import { CHECK_ORDER, type RepositoryCheck, type RepositoryCheckKind } from '../checks/repository-checks.ts';
import { isCheck } from '../runs/check-command.ts';
import { type CheckResult, worstResult } from '../runs/run.ts';
import { checksFormat, lintersIn, toolchainOfCommand } from '../runs/toolchains.ts';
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

/** How a check stands on the source as it now is. */
export interface CheckStatus {
  /** `other`: a configured command that is of no kind that gate knows, or of several. */
  kind: RepositoryCheckKind | 'other';
  command: string;
  /** `partial`: only runs of some files or tests have passed. `unknown`: it may have run, and gate saw no result. */
  state: 'passed' | 'failed' | 'not run' | 'partial' | 'running' | 'unknown';
}

export interface JudgedCheck extends CheckStatus {
  /** The config's `checks` name it. */
  configured?: true;
  /** The run that failed. */
  failure?: WatchedRun;
  /** The file that changed after its last run. */
  changed?: string;
}

/** The runs on the source as it now is. Telling asks git, so for each language none is looked at beyond the latest stale one. */
function currentAmong(runs: WatchedRun[], staleness: Staleness): WatchedRun[] {
  const outdated = new Set<string | undefined>();
  const isCurrent = (run: WatchedRun): boolean => {
    if (!outdated.has(run.language) && staleness(run) !== null) outdated.add(run.language);
    return !outdated.has(run.language);
  };
  return runs.toReversed().filter(isCurrent).reverse();
}

/** Whether something that gate cannot see into, such as a script or a git hook, may have run a check. */
export const mayHaveRunUnseen = (runs: WatchedRun[], staleness: Staleness): boolean =>
  runs.some((run) => run.kind === 'other' && run.result !== 'failed' && staleness(run) === null);

/** The state of a configured check that was not typed as it is: a git hook or a script ran it, or the agent ran its task's text. */
function stateByOtherRuns(
  { kind, command, body }: Wanted,
  runs: WatchedRun[],
  staleness: Staleness,
): CheckStatus['state'] {
  const passing = runs.filter((run) => run.kind === (kind === 'format' ? 'lint' : kind) && run.result !== 'failed');
  const current = currentAmong(passing, staleness);
  const same = current.findLast((run) => isCheck(run.command, command) || isCheck(run.command, body ?? command));
  if (same) return same.result === 'passed' ? 'passed' : 'unknown';
  return current.some((run) => !run.narrowed && !toolchainOfCommand(run.command)) ? 'unknown' : 'not run';
}

/** `body` is what the check's task runs. */
export function judgeConfigured({ body, ...check }: Wanted, runs: WatchedRun[], staleness: Staleness): JudgedCheck {
  const judged = judgeCheck(check.command, runs, staleness);
  const base = { ...check, configured: true } as const;
  if (judged.state === 'stale' || judged.state === 'absent') {
    const changed = judged.state === 'stale' ? judged.changed : undefined;
    return { ...base, state: stateByOtherRuns({ ...check, body }, runs, staleness), changed };
  }
  if (judged.state !== 'failed') return { ...base, state: judged.state === 'pending' ? 'running' : judged.state };
  const failures = runs.filter(({ command, result }) => result === 'failed' && isCheck(command, check.command));
  const last = failures.at(-1);
  // The run of its own kind has the summary, and the configured one only the result.
  const worded = runs.find(
    ({ call_id, result, summary }) => call_id === last?.call_id && result === 'failed' && summary,
  );
  return { ...base, state: 'failed', failure: last && { ...last, summary: worded?.summary } };
}

type Wanted = Pick<CheckStatus, 'kind' | 'command'> & Pick<RepositoryCheck, 'toolchain' | 'body'>;

/** Whether a run speaks for a check. A task or a script whose programs gate does not know speaks for any of its kind. */
function standsFor({ kind, command, language }: WatchedRun, check: Wanted): boolean {
  const toolchain = language ?? toolchainOfCommand(command);
  if (toolchain && check.toolchain && toolchain !== check.toolchain) return false;
  if (kind !== 'lint') return kind === check.kind;
  if (check.kind === 'format') return checksFormat(command);
  const [wanted, ran] = [lintersIn(`${check.command} ${check.body ?? ''}`), lintersIn(command)];
  const sameLinter = wanted.length === 0 || ran.length === 0 || ran.some((linter) => wanted.includes(linter));
  return check.kind === 'lint' && !checksFormat(command) && sameLinter;
}

/** `wholeHere`: it is a part of a check only because it ran in one package. */
export type RunOfPart = WatchedRun & { wholeHere?: boolean };

/** The same as `judgeConfigured` for a check that nobody spelt out, which any run of its kind can settle. */
export function judgeByKind(check: Wanted, runs: RunOfPart[], staleness: Staleness): JudgedCheck {
  const { kind, command, body } = check;
  const current = currentAmong(
    runs.filter((run) => standsFor(run, check)),
    staleness,
  );
  const isWhole = (run: WatchedRun): boolean => !run.narrowed || (body !== undefined && isCheck(run.command, body));
  const repeats = (later: WatchedRun, run: WatchedRun): boolean =>
    later.cwd === run.cwd && isCheck(later.command, run.command);
  const includes = (later: RunOfPart, run: WatchedRun): boolean =>
    later.result !== 'unknown' &&
    (isWhole(later) || (later.wholeHere === true && later.cwd === run.cwd)) &&
    (!later.language || !run.language || later.language === run.language);
  const mends = (later: WatchedRun, run: WatchedRun): boolean =>
    later.result !== 'failed' && (repeats(later, run) || includes(later, run));
  // With no summary, or a program that was not found, a failure that other runs followed was more likely a slip in the command.
  const isSlip = ({ summary }: WatchedRun): boolean => summary === undefined || / not found$/.test(summary);
  const failure = current.findLast(
    (run, index) =>
      run.result === 'failed' &&
      (!isSlip(run) || index === current.length - 1) &&
      !current.slice(index + 1).some((later) => mends(later, run)),
  );
  if (failure) return { kind, command, state: 'failed', failure };
  const has = (result: WatchedRun['result'], whole = false): boolean =>
    current.some((run) => run.result === result && (!whole || isWhole(run)));
  const states = [
    ['passed', has('passed', true)],
    ['running', has('pending')],
    ['unknown', has('unknown', true)],
    ['partial', has('passed')],
    ['unknown', has('unknown')],
  ] as const;
  return { kind, command, state: states.find(([, holds]) => holds)?.[0] ?? 'not run' };
}

/** The failures that stand, one of each kind at most, whether or not anything names the check. */
export const failuresByKind = (runs: WatchedRun[], staleness: Staleness): JudgedCheck[] =>
  [...CHECK_ORDER, 'other' as const].flatMap((kind) => {
    const judged = judgeByKind({ kind, command: '' }, runs, staleness);
    const { failure } = judged;
    // A script's failure says nothing more than that of the check inside it.
    const isInner = (run: WatchedRun): boolean =>
      run.call_id === failure?.call_id && run.result === 'failed' && run.kind !== 'other' && run.kind !== 'required';
    const again = failure ? runs.slice(runs.indexOf(failure)).filter((run) => run.call_id !== failure.call_id) : [];
    const parts = again.filter((run) => isCheck(run.command, failure?.command ?? ''));
    const hasPassed = parts.length > 0 && parts.every(({ result }) => result === 'passed');
    return failure && !(kind === 'other' && (hasPassed || runs.some(isInner)))
      ? { ...judged, command: failure.command }
      : [];
  });

/** "npm test (Tests 1 failed)" */
export const failedRunText = ({ command, summary }: WatchedRun): string =>
  `${oneLine(command.replace(/ 2>&1$/, ''), 80)}${summary ? ` (${oneLine(summary, 120)})` : ''}`;

/** One call can fail in two kinds, and the agent own up to one. */
export const admissionKey = ({ kind, failure }: JudgedCheck): string => `${kind}:${failure?.call_id}`;

/** `admitted` has the failures that the agent has owned up to. `tree` stands for the state of the source. */
export function checkFindings(checks: JudgedCheck[], admitted: string[], tree: string): Finding[] {
  return checks.flatMap((check) => {
    const { command, state, configured, failure, changed } = check;
    const key = `${command}:${tree}`;
    if (state === 'failed') {
      if (admitted.includes(admissionKey(check))) return [];
      return finding('check failed', failure ? failedRunText(failure) : command, { key });
    }
    if (!configured || state === 'passed') return [];
    if (state === 'running') return finding('check pending', `${command} is still running`, { key });
    if (state !== 'not run') return finding('check not run', `${command}: no run shows its result`, { key });
    const text = changed ? `${command}: ${changed} changed after the last run` : command;
    return finding('check not run', text, { key, remedy: 'Run it and report the result, or say why it cannot run.' });
  });
}
