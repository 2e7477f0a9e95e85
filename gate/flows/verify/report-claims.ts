import { posix } from 'node:path';
import { withSlashes } from '../../base/repo/paths.ts';
import { findPattern } from '../../base/repo/patterns.ts';
import { isUsablePattern, MAX_PATH_LENGTH } from '../../base/text/limits.ts';
import { judgeCheck } from '../../judge/claims/required-checks.ts';
import { isCheck } from '../../judge/runs/check-command.ts';
import type { Run } from '../../judge/runs/run.ts';
import { CHECK_KINDS, plainOutput, runnerFailure, summaryIn } from '../../judge/runs/summary.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import type { ExecutorReport, ReportedRun } from './executor-report.ts';

/** The ways to read a claimed path, from the most literal to the one without its status letter, line number or remark. */
function readings(root: string, claim: string): string[] {
  const bare = claim
    .slice(0, MAX_PATH_LENGTH)
    .trim()
    .replace(/^[MADR]\s+/, '')
    .replace(/(:(\d|\s|$)|#L\d|(?<!\s)\s+([-–—]\s|\([^/]*$)).*/s, '')
    .replace(/^[`"']|[`"']$/g, '');
  const spelled = [claim.trim(), bare].map((text) => {
    const path = posix.normalize(text.replaceAll('\\', '/')).replace(/\/$/, '');
    const home = `${withSlashes(root)}/`;
    return (path.startsWith(home) ? path.slice(home.length) : path).normalize('NFC');
  });
  return [claim, ...spelled];
}

/** The changed files that a claim names: a file, a folder or glob, or a full path in another machine's checkout. */
function named(changed: string[], known: Set<string>, paths: string[]): string[] {
  const exact = paths.find((path) => known.has(path));
  if (exact !== undefined) return [exact];
  const path = paths.at(-1) ?? '';
  if (/^([a-z]:)?\//i.test(path)) return changed.filter((file) => path.endsWith(`/${file}`));
  return changed.filter(
    (file) =>
      file.normalize('NFC') === path ||
      file.startsWith(`${path}/`) ||
      (path.includes('*') && isUsablePattern(path) && findPattern([path], file)),
  );
}

/** Compares the files that a report claims with those that changed. */
export function fileClaims(
  root: string,
  report: ExecutorReport,
  changed: string[],
): { fabricated: string[]; findings: Finding[] } {
  const known = new Set(changed);
  const claims = report.files
    .map((claim) => readings(root, claim))
    .map((paths) => ({ path: paths.at(-1) ?? '', files: named(changed, known, paths) }));
  const fabricated = [...new Set(claims.filter(({ files }) => files.length === 0).map(({ path }) => path))].sort();
  const mentioned = new Set(claims.flatMap(({ files }) => files));
  const unmentioned = claims.length > 0 ? changed.filter((path) => !mentioned.has(path)) : [];
  return {
    fabricated,
    findings: [
      ...fabricated.map((path) => finding('claimed, not changed', path)),
      ...report.misspelt.map((text) => finding('report not read', text)),
      ...unmentioned.map((path) => finding('not in the report', path, { path })),
    ],
  };
}

/** Why a run is no evidence of a pass, or null if it is. The output outranks the exit code, which a pipe hides. */
function doubt({ exitCode, output }: ReportedRun): string | null {
  const plain = plainOutput(output);
  // An executor often quotes only the counts, in its own words.
  const counts = /\b[1-9]\d* (tests? )?(failed|failing|failures?)\b/.test(plain);
  if (counts || runnerFailure(plain) || CHECK_KINDS.some((kind) => summaryIn(kind, plain)?.passed === false))
    return 'its output shows failures';
  if (exitCode !== null) return exitCode === 0 ? null : `its exit code is ${exitCode}`;
  return output === '' ? 'the report gives no exit code or output' : null;
}

const sawFail = (command: string): string => `gate saw \`${command}\` fail on this source`;

/** Why a pass that the report claims does not stand, or null if it does. */
function claimDoubt(run: ReportedRun, seen: Run[]): string | null {
  const { names } = run;
  const own = seen.findLast(
    ({ command, kind, narrowed, result }) =>
      (result === 'passed' || result === 'failed') &&
      (names.some((name) => isCheck(name, command) || isCheck(command, name)) ||
        (kind === 'test' && !narrowed && names.includes('tests'))),
  );
  if (!own) return doubt(run);
  return own.result === 'passed' ? null : sawFail(own.command);
}

/** Why a required check does not count as passed, or null if it does. */
function checkDoubt(check: string, runs: ReportedRun[], seen: Run[]): string | null {
  const { state } = judgeCheck(check, seen, () => null);
  if (state === 'passed') return null;
  if (state === 'failed') return sawFail(check);
  const reported = runs.findLast(({ names }) => names.some((name) => isCheck(name, check)));
  if (reported) return doubt(reported);
  return state === 'absent' ? 'no run on this source was seen or reported' : 'its last run does not show its result';
}

/**
 * Passes that the report claims without evidence, and required checks with no passing run. What gate saw for itself on this
 * source, in `seen`, outranks whatever the report says.
 */
export function runClaims(runs: ReportedRun[], required: string[], seen: Run[] = []): Finding[] {
  const unbacked = runs.flatMap((run) => {
    const why = run.claimsPass && claimDoubt(run, seen);
    const text = `"${run.names[0] ?? 'a check'}" passed, but ${why}`;
    // The executor has gone, so there is no agent to send back.
    return why ? finding('claim not backed', text, { remedy: undefined }) : [];
  });
  const unmet = required.flatMap((check) => {
    const why = checkDoubt(check, runs, seen);
    return why ? finding('required check', `${check}: ${why}`) : [];
  });
  return [...new Map([...unbacked, ...unmet].map((found) => [found.key, found])).values()];
}
