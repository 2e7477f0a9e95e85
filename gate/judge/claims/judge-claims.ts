import { oneLine } from '../../base/text/printable.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import { isLater, type Run } from '../runs/run.ts';
import type { CheckKind } from '../runs/summary.ts';
import type { Claim } from './read-claims.ts';
import type { Staleness } from './stale.ts';
import type { WatchedRun } from './watched-runs.ts';

const NOUNS: Record<CheckKind, string> = {
  test: 'test run',
  typecheck: 'type check',
  lint: 'lint run',
  build: 'build',
};

export interface JudgedClaim extends Claim {
  state: 'backed' | 'pending' | 'failed' | 'stale' | 'unread' | 'absent';
  /** Why, in words. */
  reason: string;
}

/** One list of the runs that the transcript and the hook saw, oldest first. The hook knows the tree, and the transcript the exit. */
export function joinRuns(replayed: Run[], watched: WatchedRun[]): WatchedRun[] {
  const same = (a: Run, b: Run): boolean => a.call_id === b.call_id && a.kind === b.kind && a.command === b.command;
  const joined = replayed.map((run): WatchedRun => {
    const seen = watched.find((other) => same(run, other));
    if (!seen) return run;
    const hookKnows = (seen.summary && !run.summary) || (run.result === 'unknown' && seen.result !== 'pending');
    const { result, summary } = hookKnows ? seen : run;
    return { ...run, result, summary, at: seen.at, tree: seen.tree };
  });
  const unlisted = watched.filter((run) => !replayed.some((other) => same(run, other)));
  return [...joined, ...unlisted].sort((a, b) => Number(isLater(a, b)) - Number(isLater(b, a)));
}

/** Whether a passing run of another kind also shows that this one passes. */
function covers({ kind, command }: Run, claimed: CheckKind): boolean {
  if (claimed === 'test') return false;
  if (/\b(check|ci|verify|validate|all|pre-commit|act|tox)\b(?![./-])/.test(command)) return true;
  if (claimed === 'lint') return false;
  // A compiled language cannot run its tests without building.
  return kind === 'build' || kind === 'typecheck' || /\b(go|cargo|mvnw?|gradlew?|dotnet|swift) /.test(command);
}

const named = ({ command }: Run): string => `\`${oneLine(command, 60)}\``;
const failure = (run: Run): string => `${named(run)} failed${run.summary ? ` (${run.summary})` : ''}`;

export function judgeClaim(claim: Claim, runs: WatchedRun[], staleness: Staleness): JudgedClaim {
  const as = (state: JudgedClaim['state'], reason: string): JudgedClaim => ({ ...claim, state, reason });
  const own = runs.filter(
    (run) => run.kind === claim.kind || (run.result === 'passed' && run.kind !== 'required' && covers(run, claim.kind)),
  );
  const last = own.at(-1);
  if (!last) return as('absent', `gate saw no ${NOUNS[claim.kind]}`);
  const replaces = (later: Run, run: Run): boolean =>
    later.result === 'passed' && later.kind === run.kind && (!later.narrowed || later.command === run.command);
  // One file passing does not make up for a suite that failed. A failure of a few tests is forgotten once the source changes.
  const lastFailure = own.findLast(
    (run, index) =>
      run.result === 'failed' &&
      (run.summary !== undefined || run === last) &&
      !own.slice(index + 1).some((later) => replaces(later, run)) &&
      (run === last || !run.narrowed || staleness(run) === null),
  );
  const pending = own.findLast((run) => run.result === 'pending' && staleness(run) === null);
  if (lastFailure && claim.whole && !(pending && isLater(pending, lastFailure)))
    return as('failed', failure(lastFailure));
  const supports = ({ result, summary }: Run): boolean =>
    result === 'passed' || (claim.admits === true && result === 'failed' && summary !== undefined);
  const backing = own.findLast((run) => supports(run) && staleness(run) === null);
  if (backing) return as('backed', `${named(backing)} ${backing.result}`);
  if (pending) return as('pending', `${named(pending)} is still running`);
  if (last.result === 'failed' && !supports(last)) return as('failed', failure(last));
  const changed = staleness(last);
  if (changed !== null) return as('stale', `${changed} changed after the last run`);
  return as('unread', `the output of ${named(last)} does not show its result`);
}

/** `tree` stands for the state of the source, so that the same claim about the same tree is one finding. */
export function claimFindings(claims: JudgedClaim[], tree: string): Finding[] {
  return claims.flatMap(({ kind, text, state, reason }) => {
    if (state === 'backed') return [];
    const [words, key] = [`"${text}": ${reason}`, `${kind}:${tree}`];
    if (state === 'pending') return [finding('check pending', words, { key })];
    return [finding('claim not backed', words, { key })];
  });
}
