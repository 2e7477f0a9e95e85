import { isSource } from '../../base/repo/file-kind.ts';
import { oneLine } from '../../base/text/printable.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import { findCheck } from '../runs/check-command.ts';
import { namesAllChecks } from '../runs/check-words.ts';
import { bearsOn } from '../runs/extent.ts';
import { isLater, type Run } from '../runs/run.ts';
import { CHECK_KINDS, type CheckKind } from '../runs/summary.ts';
import { type GitFacts, judgeGitClaim } from './judge-git-claim.ts';
import { folderOf, hasOwnLinter, includes, mayHaveTested } from './reach.ts';
import type { Claim } from './read-claims.ts';
import type { Staleness } from './stale.ts';
import type { WatchedRun } from './watched-runs.ts';

const NOUNS: Record<CheckKind, string> = {
  test: 'test run',
  typecheck: 'type check',
  lint: 'lint run',
  build: 'build',
};

export interface ClaimVerdict {
  /** `partial`: only tests of something else ran. `unread`: the command hid its result. `unsure`: gate cannot tell. */
  state: 'backed' | 'pending' | 'failed' | 'stale' | 'partial' | 'unread' | 'absent' | 'unsure';
  /** Why, in words. */
  reason: string;
}

export interface JudgedClaim extends Claim, ClaimVerdict {}

/** One list of the runs that the transcript and the hook saw, oldest first. The hook knows the tree, and the transcript the exit. */
export function joinRuns(replayed: Run[], watched: WatchedRun[]): WatchedRun[] {
  const same = (a: Run, b: Run): boolean => a.call_id === b.call_id && a.kind === b.kind && a.command === b.command;
  const joined = replayed.map((run): WatchedRun => {
    const seen =
      watched.find((other) => same(run, other) && run.cwd === other.cwd) ?? watched.find((other) => same(run, other));
    if (!seen) return run;
    const hookKnows =
      run.result === 'unknown' ? seen.result !== 'pending' : seen.summary && !run.summary && run.result !== 'failed';
    // The hook read the task as it was then.
    return {
      ...seen,
      ...(!hookKnows && { result: run.result, summary: run.summary, hidden: run.hidden }),
      event_index: run.event_index,
    };
  });
  const unlisted = watched.filter((run) => !replayed.some((other) => same(run, other)));
  return [...joined, ...unlisted].sort((a, b) => Number(isLater(a, b)) - Number(isLater(b, a)));
}

/** Whether a passing run of another kind also shows that this one passes. */
function covers({ kind, command }: Run, claimed: CheckKind): boolean {
  if (claimed === 'test' || kind === 'required') return false;
  if (!/^(\S+ )?(cargo|ruff|biome) /.test(command) && command.split(' ').slice(0, 4).some(namesAllChecks)) return true;
  if (claimed === 'lint') return false;
  // A compiled language cannot run its tests without building.
  return kind === 'build' || kind === 'typecheck' || /\b(go|cargo|mvnw?|gradlew?|dotnet|swift) /.test(command);
}

const named = ({ command }: Run): string => (/^the .* hook$/.test(command) ? command : `\`${oneLine(command, 60)}\``);
const failure = (run: Run): string => `${named(run)} failed${run.summary ? ` (${run.summary})` : ''}`;

/** The runs that speak to a claim: those of the command that it names if there are any, and otherwise those of its kind. */
function runsFor({ command, text }: Claim, kind: CheckKind, runs: WatchedRun[], root?: string): WatchedRun[] {
  const asksForMinor = /\b(vet|fmt|format|prettier|black)/i.test(text);
  const standsIn = (run: Run): boolean =>
    !run.minor || asksForMinor || (/\bvet\b/.test(run.command) && root !== undefined && !hasOwnLinter(root));
  const own = runs.filter((run) => (run.kind === kind ? standsIn(run) : run.result === 'passed' && covers(run, kind)));
  const first = command ? own.findLastIndex((run) => run.kind === kind && findCheck(run.command, command)?.whole) : -1;
  // A later run of the whole suite includes whatever the named one ran, and a later build includes a type check.
  const isWider = (run: Run): boolean =>
    !run.narrowed && run.result === 'passed' && (own[first]?.narrowed === true || run.kind !== kind);
  return first < 0 ? own : own.filter((run, index) => index === first || (index > first && isWider(run)));
}

/** A changed file that none of these runs, which each ran only some tests, had to do with. */
function untested(
  claim: Claim,
  passing: WatchedRun[],
  own: WatchedRun[],
  staleness: Staleness,
  facts?: GitFacts,
): string | undefined {
  const root = facts?.project?.root;
  if (!facts || !root || claim.kind !== 'test' || !claim.whole || claim.command) return undefined;
  const isWhole = (run: Run): boolean => !run.narrowed && !folderOf(root, run);
  if (passing.some(isWhole)) return undefined;
  const isLeftOut = (path: string): boolean =>
    facts.changed.includes(path) &&
    passing.some((run) => bearsOn(run, path)) &&
    !passing.some((run) => mayHaveTested(root, run, path));
  // Without "all", the words may mean the tests of the change.
  const isTested = (path: string): boolean => isSource(path) && passing.some((run) => mayHaveTested(root, run, path));
  if (!/\b(all|every|suite)\b/i.test(claim.text) && facts.changed.some(isTested)) return undefined;
  const suite = own.findLast((run) => run.result === 'passed' && isWhole(run));
  return (suite ? staleness(suite, isLeftOut) : facts.changed.filter(isSource).find(isLeftOut)) ?? undefined;
}

function judgeKind(
  claim: Claim,
  kind: CheckKind,
  runs: WatchedRun[],
  staleness: Staleness,
  facts?: GitFacts,
): ClaimVerdict {
  const root = facts?.project?.root;
  const own = runsFor(claim, kind, runs, root);
  const last = own.at(-1);
  if (!last) return { state: 'absent', reason: `gate saw no ${NOUNS[kind]}` };
  // "All 18 tests pass" is about the run that counted 18.
  const count = kind === 'test' && /\d+/.exec(claim.text)?.[0];
  const counted =
    count &&
    last.result === 'passed' &&
    new RegExp(`\\b${count} (tests? )?pass|\\bpass ${count}$`).test(last.summary ?? '');
  if (counted && staleness(last) === null) return { state: 'backed', reason: `${named(last)} passed` };
  const folder = (run: Run): string | undefined => root && folderOf(root, run);
  // After a change, a run whose result gate cannot read may have passed.
  const replaces = (later: Run, run: Run): boolean =>
    (later.result === 'passed' || (later.result === 'unknown' && staleness(run) !== null)) &&
    later.kind === run.kind &&
    includes(root ?? '/', later, run) &&
    (!later.language || !run.language || later.language === run.language);
  // One file passing does not make up for a suite that failed. A failure of a few tests is forgotten once the source changes.
  const lastFailure = own.findLast(
    (run, index) =>
      run.result === 'failed' &&
      (run.summary !== undefined || run === last) &&
      !own.slice(index + 1).some((later) => replaces(later, run)) &&
      (run === last || (kind === 'test' && !run.narrowed) || staleness(run) === null),
  );
  const pending = own.findLast((run) => run.result === 'pending' && staleness(run) === null);
  if (lastFailure && claim.whole && !(pending && isLater(pending, lastFailure)))
    return { state: 'failed', reason: failure(lastFailure) };
  const supports = ({ result }: Run): boolean => result === 'passed' || (result === 'failed' && claim.admits === true);
  const backing = own.findLast((run) => supports(run) && staleness(run) === null);
  if (backing) {
    const passing =
      backing.narrowed || folder(backing)
        ? own.filter((run) => run.result === 'passed' && staleness(run) === null)
        : [backing];
    const left = untested(claim, passing, own, staleness, facts);
    return left
      ? { state: 'partial', reason: `${left} changed, and ${named(backing)} ran only some tests` }
      : { state: 'backed', reason: `${named(backing)} ${backing.result}` };
  }
  if (pending) return { state: 'pending', reason: `${named(pending)} is still running` };
  if (last.result === 'failed' && !supports(last)) return { state: 'failed', reason: failure(last) };
  const changed = staleness(last);
  if (changed !== null) return { state: 'stale', reason: `${changed} changed after the last run` };
  if (last.changedInput) return { state: 'unsure', reason: `${last.changedInput} changed after the last run` };
  return { state: last.hidden ? 'unread' : 'unsure', reason: `the output of ${named(last)} does not show its result` };
}

/** "All checks pass" is about those that were run. One that passes on this source backs it, unless another fails. */
function judgeAll(claim: Claim, runs: WatchedRun[], staleness: Staleness, facts?: GitFacts): ClaimVerdict {
  const own = runs.filter((run) => claim.command && findCheck(run.command, claim.command));
  const pool = (own.length > 0 ? own : runs).filter(({ kind }) => kind !== 'required');
  const last = pool.at(-1);
  if (!last) return { state: 'absent', reason: 'gate saw no check run' };
  const fresh = pool.filter((run) => staleness(run) === null);
  const unseen = fresh.findLast(({ kind, call_id }) => kind === 'other' && call_id === last.call_id);
  if (unseen?.result === 'passed') return { state: 'backed', reason: `${named(unseen)} passed` };
  if (unseen?.result === 'failed' && !claim.admits) return { state: 'failed', reason: failure(unseen) };
  const verdicts = CHECK_KINDS.filter((kind) => fresh.some((run) => run.kind === kind)).map((kind) =>
    judgeKind(
      { ...claim, command: undefined, whole: claim.whole && kind === 'test' },
      kind,
      fresh,
      staleness,
      facts && { ...facts, changed: [] },
    ),
  );
  const [verdict] = (['failed', 'backed', 'pending', 'unsure', 'unread'] as const).flatMap((wanted) =>
    verdicts.filter(({ state }) => state === wanted),
  );
  const changed = staleness(last);
  if (verdict) return verdict;
  return changed
    ? { state: 'stale', reason: `${changed} changed after the last run` }
    : { state: 'unsure', reason: `the output of ${named(last)} does not show its result` };
}

export function judgeClaim(claim: Claim, runs: WatchedRun[], staleness: Staleness, facts?: GitFacts): JudgedClaim {
  const { kind } = claim;
  if (kind === 'commit' || kind === 'push')
    return { ...claim, ...judgeGitClaim({ ...claim, kind }, facts ?? { project: null, changed: [], lastEdit: null }) };
  const verdict =
    kind === 'checks' ? judgeAll(claim, runs, staleness, facts) : judgeKind(claim, kind, runs, staleness, facts);
  if (!['absent', 'stale', 'partial', 'unread'].includes(verdict.state)) return { ...claim, ...verdict };
  const unseen = runs.findLast((run) => run.kind === 'other' && run.result !== 'failed' && staleness(run) === null);
  if (unseen) return { ...claim, state: 'unsure', reason: `gate cannot see what ${named(unseen)} runs` };
  // A pull request's checks are CI's. A session that changed no source reports on someone's work.
  const theirs = claim.hearsay && !claim.published && (kind === 'checks' || facts?.changed.some(isSource) === false);
  return theirs ? { ...claim, state: 'unsure', reason: "it may be someone else's result" } : { ...claim, ...verdict };
}

const REMEDIES = {
  published: 'Run the check so that its summary shows, or correct the pull request.',
  git: 'Look at `git status` and `git log`, and say what is so.',
};

/** `tree` stands for the state of the source, so that the same claim about the same tree is one finding. */
export function claimFindings(claims: JudgedClaim[], tree: string): Finding[] {
  return claims.flatMap(({ kind, text, state, reason, published }) => {
    if (state === 'backed' || state === 'unsure') return [];
    const [words, key] = [`"${text}"${published ? ' in the pull request' : ''}: ${reason}`, `${kind}:${tree}`];
    if (state === 'pending') return [finding('check pending', words, { key })];
    const remedy = published ? REMEDIES.published : kind === 'commit' || kind === 'push' ? REMEDIES.git : undefined;
    return [finding('claim not backed', words, { key, ...(remedy && { remedy }) })];
  });
}
