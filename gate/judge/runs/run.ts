import { maskSecrets } from '../../base/text/mask.ts';
import type { CheckRun, Classification, ShellDialect } from '../../parse/shell/core/effect.ts';
import { findCheck, linksOf, placeAmong } from './check-command.ts';
import { kindsIn, namesAllChecks } from './check-words.ts';
import { extentOf } from './extent.ts';
import { type HookReader, hooksOf } from './hook-runs.ts';
import { innerChecks } from './inner-checks.ts';
import { type EndedLine, linkResults, ownsFailure, printedExit } from './link-results.ts';
import { hookReadings, maskedText, opaqueReadings, readingOf, unseenRun } from './readings.ts';
import { type CheckKind, plainOutput } from './summary.ts';

const KEEP_RUNS = 40;

/** A point in a session. Subagents' calls are numbered after their parent's, so time comes first. */
export interface SessionPoint {
  at: number;
  event_index: number | null;
}

export interface SourceEdit extends SessionPoint {
  path: string;
  /** The latest edits of some other files, newest first. */
  earlier?: SourceEdit[];
}

export interface CheckResult {
  /** `required`: a command that the config's `checks` names. `other`: it is named as a check, and gate cannot see into it. */
  kind: CheckKind | 'required' | 'other';
  command: string;
  /** `unknown`: it ran, and neither its output nor its exit status says how it went. */
  result: 'passed' | 'failed' | 'pending' | 'unknown';
  /** The line of its output that gave the result. */
  summary?: string;
  /** It names files or tests, so it may not be the whole suite. */
  narrowed: boolean;
  /** The files, folders, packages or tests that it names. */
  parts?: string[];
  /** The folder that it ran in. */
  cwd?: string;
  /** The one language that it checks, if its program says. */
  language?: string;
  /** A formatter or `go vet`, which does not stand for the project's linter. */
  minor?: true;
  /** The result is unknown because the command line threw it away, so the agent did not see it either. */
  hidden?: true;
}

/** A run of tests, a type check, a linter or a build. */
export interface Run extends CheckResult, SessionPoint {
  call_id: string;
}

export interface RunEnding {
  /** `unknown`: it has ended, with no exit status to show. */
  status: 'succeeded' | 'failed' | 'interrupted' | 'running' | 'unknown';
  output: string;
}

export const isLater = (a: SessionPoint, b: SessionPoint): boolean =>
  a.at === b.at ? (a.event_index ?? 0) > (b.event_index ?? 0) : a.at > b.at;

/** Adds runs, each in place of the last one of the same command. One that shows no result leaves an earlier result standing. */
export function keepLatest<T extends Run>(runs: T[], fresh: T[]): T[] {
  const same = (a: Run, b: Run): boolean => a.kind === b.kind && a.command === b.command && a.cwd === b.cwd;
  const isKnown = ({ result }: Run): boolean => result === 'passed' || result === 'failed';
  const replaces = (later: Run, run: Run): boolean =>
    same(run, later) &&
    !isLater(run, later) &&
    (later.result !== 'unknown' || !isKnown(run) || later.call_id === run.call_id);
  const kept = runs.filter((run) => !fresh.some((other) => replaces(other, run)));
  return [...kept, ...fresh].slice(-KEEP_RUNS);
}

/** The result of a check that has several parts: it has passed only if each has. */
export const worstResult = (results: CheckResult['result'][]): CheckResult['result'] =>
  (['failed', 'pending', 'unknown', 'passed'] as const).find((one) => results.includes(one)) ?? 'unknown';

/** A command as PostToolUse reports it. */
export interface EndedCommand extends RunEnding {
  text: string;
  cwd: string;
  dialect?: ShellDialect;
}

const isNarrowed = (check: CheckRun): boolean => extentOf(check).narrowed;

/** Each check once. A task is listed beside the checks inside it. */
const distinct = (checks: CheckRun[]): CheckRun[] =>
  [
    ...new Map(checks.toReversed().map((check) => [`${check.kind} ${check.cwd} ${check.command}`, check])).values(),
  ].reverse();

/** How a command that the config's `checks` names went, if this call ran it: as typed, or through a task or a launcher. */
function requiredReading(name: string, line: EndedLine, found: Classification, readings: CheckResult[]): CheckResult[] {
  const { command, status } = line;
  const typed = findCheck(command, name);
  const reached = found.checks.flatMap((check) => {
    const match = findCheck(check.command, name) ?? findCheck(check.words.join(' '), name);
    return match
      ? {
          reading: maskedText(check.command, command),
          whole: match.whole && (isNarrowed({ ...check, command: name }) || !isNarrowed(check)),
        }
      : [];
  });
  if (!typed && reached.length === 0) return [];
  const isOwn = ({ command: text }: CheckResult): boolean =>
    reached.some(({ reading }) => reading === text) || Boolean(findCheck(text, name) ?? findCheck(name, text));
  const shown = readings.filter((one) => one.kind !== 'other' && isOwn(one)).map(({ result }) => result);
  // Whichever link of a chain failed, a check that is the whole chain has failed.
  const chainFailed = typed?.alone && typed.decisive && status === 'failed';
  const links = linksOf(command);
  const ownFailure = typed?.decisive && status === 'failed' && ownsFailure(links, placeAmong(links, name), false);
  const succeeded = typed?.decisive && status === 'succeeded' ? 'passed' : undefined;
  const exit = chainFailed || ownFailure ? 'failed' : typed && (printedExit(line) ?? succeeded);
  const signs = exit ? [...shown.filter((one) => one !== 'unknown'), exit] : shown;
  const result = status === 'running' ? 'pending' : worstResult(signs);
  // Part of a check can show that it fails, but not that it passes.
  const whole = typed?.whole || reached.some((one) => one.whole);
  return whole || result === 'failed'
    ? [{ kind: 'required', command: maskSecrets(name), result, narrowed: false }]
    : [];
}

/**
 * The checks that a command ran, and how each went. Most test runs are piped, so the output counts for more than an exit status
 * of 0. `scriptOf` reads a git hook, which only the hook process can do at the time.
 */
export function runsOf(
  command: string,
  found: Classification,
  ending: RunEnding,
  required: string[],
  scriptOf: HookReader = () => undefined,
): CheckResult[] {
  if (
    found.checks.length === 0 &&
    found.reach === 'nothing' &&
    required.length === 0 &&
    hooksOf(found, ending).length === 0
  )
    return [];
  const opaque = found.reach === 'anywhere' || found.reach === 'incidental';
  const line = { ...ending, command, plain: plainOutput(ending.output) };
  const inner = opaque ? innerChecks(command, found) : undefined;
  const links = inner?.checks.length ? linksOf(command) : [];
  const checks = distinct([...found.checks, ...(inner?.checks ?? [])]).sort(
    (a, b) => placeAmong(links, a.command) - placeAmong(links, b.command),
  );
  const results = checks.length > 0 ? linkResults(checks, line) : [];
  const readings = checks.flatMap((check, index) => (results[index] ? readingOf(check, line, results[index]) : []));
  // A task such as `deploy` runs checks on its way, and can fail for much else.
  const isForChecking = (text: string): boolean => kindsIn(text).length > 0 || text.split(' ').some(namesAllChecks);
  const failedTask = checks.find((check, index) => results[index]?.taskFailed && isForChecking(check.command));
  if (failedTask && !readings.some(({ result }) => result === 'failed'))
    readings.push(unseenRun(failedTask.command, 'failed'));
  readings.push(
    ...hookReadings(line, found, scriptOf).filter(({ kind }) => !readings.some((one) => one.kind === kind)),
  );
  if (inner) readings.push(...opaqueReadings(line, inner, readings));
  const unique = [...new Map(readings.map((one) => [`${one.kind} ${one.cwd} ${one.command}`, one])).values()];
  return [...unique, ...required.flatMap((name) => requiredReading(name, line, found, unique))];
}
