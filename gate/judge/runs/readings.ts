import { maskedStart } from '../../base/text/mask.ts';
import type { CheckRun, Classification } from '../../parse/shell/core/effect.ts';
import { linksOf, placeAmong } from './check-command.ts';
import { extentOf } from './extent.ts';
import { checksThatGuard, type HookReader, hooksOf } from './hook-runs.ts';
import { announcedSteps, type InnerChecks } from './inner-checks.ts';
import { type EndedLine, type LinkResult, ownsFailure } from './link-results.ts';
import type { CheckResult } from './run.ts';
import { CHECK_KINDS, runnerFailure, summaryIn } from './summary.ts';

/** A run is told from others by this text, so it is masked as a stored one is. */
export const maskedText = (check: string, whole?: string): string => maskedStart(check, 200, whole);

export const readingOf = (
  check: CheckRun,
  { command }: EndedLine,
  { taskFailed, ...result }: LinkResult,
): CheckResult => ({
  kind: check.kind,
  command: maskedText(check.command, command),
  ...extentOf(check),
  ...result,
});

const asCheck = (step: Pick<CheckRun, 'kind' | 'words' | 'command'>): CheckRun => ({
  ...step,
  cwd: null,
  link: { decisive: false, conditional: false, chained: false },
});

function shownResult(kind: CheckRun['kind'], { plain }: EndedLine): LinkResult | undefined {
  const summary = summaryIn(kind, plain);
  return summary ? { result: summary.passed ? 'passed' : 'failed', summary: summary.text } : undefined;
}

/** The steps that a hook or a script announced. `passed` is whether it is known to have succeeded as a whole. */
function announcedReadings(line: EndedLine, passed: boolean): CheckResult[] {
  return announcedSteps(line.output).flatMap(({ result, ...step }) => {
    const shown = shownResult(step.kind, line);
    const failedTests = step.kind === 'test' && shown?.result === 'failed';
    const settled = result ?? (passed && !failedTests ? 'passed' : shown?.result);
    const summary = shown?.result === settled ? shown?.summary : undefined;
    // What it names is the project's own choice, and not the agent's.
    return {
      ...readingOf(asCheck(step), line, { result: settled ?? 'unknown', summary }),
      narrowed: false,
      parts: undefined,
    };
  });
}

/** A script or program that gate cannot see into has still run the checks whose summaries it prints. */
function printedReadings(line: EndedLine, command: string, known: CheckResult[]): CheckResult[] {
  return CHECK_KINDS.filter((kind) => !known.some((reading) => reading.kind === kind)).flatMap((kind) => {
    const shown = shownResult(kind, line);
    // The signs of a failed lint run, type check or build are too alike to tell which it was.
    const telling = shown?.result === 'passed' || (kind === 'test' && known.length === 0);
    if (!shown || !telling) return [];
    const languages = new Set(known.map(({ language }) => language));
    return {
      ...readingOf(asCheck({ kind, words: [], command }), line, shown),
      language: languages.size === 1 ? known[0]?.language : undefined,
    };
  });
}

export const unseenRun = (command: string, result: CheckResult['result'], summary?: string): CheckResult => ({
  kind: 'other',
  command: maskedText(command),
  narrowed: false,
  result,
  summary,
});

/** The checks in the hooks of a commit or a push, by what they printed and by what their scripts hold. */
export function hookReadings(line: EndedLine, found: Classification, scriptOf: HookReader): CheckResult[] {
  const hooks = line.status === 'running' ? [] : hooksOf(found, line);
  if (hooks.length === 0) return [];
  const name = `the ${hooks.map(({ event }) => event).join(' or ')} hook`;
  const readings = announcedReadings(
    line,
    hooks.every(({ passed }) => passed),
  );
  readings.push(...printedReadings(line, name, readings));
  const printed = new Set(readings.map(({ kind }) => kind));
  for (const { event, cwd, passed } of hooks) {
    const script = passed && cwd ? scriptOf(event, cwd) : undefined;
    if (!script) continue;
    const sure = checksThatGuard(script);
    for (const check of script.found.checks.filter(({ kind }) => !printed.has(kind)))
      readings.push(readingOf(check, line, { result: sure.includes(check) ? 'passed' : 'unknown' }));
    if (readings.length === 0 && /\b(lint-staged|lefthook|prek|pre_commit|npm|pnpm|yarn|bun|make)\b/.test(script.text))
      readings.push(unseenRun(name, 'passed'));
  }
  return readings;
}

/** The checks that a program which gate cannot see into has run, or may have. */
export function opaqueReadings(line: EndedLine, inner: InnerChecks, known: CheckResult[]): CheckResult[] {
  const { status } = line;
  const readings = inner.doubtful.map((check) =>
    readingOf(
      check,
      line,
      status === 'running' ? { result: 'pending' } : (shownResult(check.kind, line) ?? { result: 'unknown' }),
    ),
  );
  const links = linksOf(line.command);
  for (const { text, decisive } of inner.unseen) {
    const failure = runnerFailure(line.plain);
    const failed =
      status === 'failed' && decisive ? ownsFailure(links, placeAmong(links, text), false) : Boolean(failure);
    const result =
      status === 'running' ? 'pending' : status === 'succeeded' && decisive ? 'passed' : failed ? 'failed' : 'unknown';
    readings.push(unseenRun(text, result, result === 'failed' ? failure : undefined));
    if (status === 'running') continue;
    const steps = announcedReadings(line, result === 'passed');
    readings.push(...steps.filter(({ kind }) => !known.some((reading) => reading.kind === kind)));
  }
  // What `git` and `gh` print is a commit's message or another machine's log.
  if (status === 'running' || /^\s*(git|gh)\s/.test(line.command)) return readings;
  const all = [...known, ...readings].filter(({ kind }) => kind !== 'other');
  return [...readings, ...printedReadings(line, line.command, all)];
}
