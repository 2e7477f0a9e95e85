import { isSource } from '../../base/repo/file-kind.ts';
import { inside, realPath } from '../../base/repo/paths.ts';
import { findCheckout } from '../../base/repo/project.ts';
import { failedRunText, failuresByKind } from '../../judge/claims/required-checks.ts';
import { byTree } from '../../judge/claims/stale.ts';
import { mindingLayout, type Tidying, tidies } from '../../judge/claims/tidied.ts';
import { readWatchedRuns, type WatchedRun } from '../../judge/claims/watched-runs.ts';
import { opensPullRequest } from '../../judge/command/graded-forge.ts';
import { sendsSource } from '../../judge/command/outgoing.ts';
import type { Classification, Effect } from '../../parse/shell/core/effect.ts';
import { readLedger } from '../../record/ledger/ledger.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { ensureSession, firstTime } from '../../record/session/session.ts';
import { type Answer, answer } from './answer.ts';

function lastTidying(context: SessionContext): Tidying | null {
  const { id, ledger } = ensureSession(context);
  let last: Tidying | null = null;
  readLedger(context.project.state, ledger, (entry) => {
    if (entry.type === 'command' && entry.session === id && !entry.denied && tidies(entry.command))
      last = { call: entry.call, at: Date.parse(entry.at) };
  });
  return last;
}

/** The runs that failed on the source as it now is, and that nothing has made good. */
function standingFailures(context: SessionContext): WatchedRun[] {
  const { project, caller } = context;
  const { runs } = readWatchedRuns(project.state, caller.session);
  // Only a run that is tied to its files can be said to be about this source.
  const tied = runs.filter(({ tree, cwd }) => tree?.root === project.root && inside(project.root, cwd ?? '') !== null);
  if (!tied.some(({ result }) => result === 'failed')) return [];
  const staleness = mindingLayout(byTree(project, null), lastTidying(context));
  const byKind = failuresByKind(tied, staleness).flatMap(({ failure }) => failure ?? []);
  const isOther = (run: WatchedRun): boolean =>
    run.kind === 'required' && !tied.some(({ kind, call_id }) => kind !== 'required' && call_id === run.call_id);
  return [...byKind, ...tied.filter((run) => run.result === 'failed' && isOther(run) && staleness(run) === null)];
}

/** Holds a push or a pull request of source whose last run failed, once for each such run. */
export function holdFailingSource(context: SessionContext, { effects, checks }: Classification): Answer | undefined {
  const { project, policy } = context;
  const isHere = (cwd?: string | null): boolean =>
    cwd !== null && (!cwd || findCheckout(realPath(cwd))?.root === project.root);
  const sharing = effects.filter((effect) => effect.outgoing?.by === 'push' || opensPullRequest(effect));
  if (sharing.length === 0 || policy.config.rules['tests.failed'] === 'pass') return undefined;
  // `npm test && git push` goes on only if the check now passes.
  const runsFirst = ({ kind }: WatchedRun): boolean =>
    sharing.every(({ link }) => link.chained) && checks.some((check) => check.kind === kind && check.link.decisive);
  const failures = standingFailures(context).filter((run) => !runsFirst(run));
  if (failures.length === 0) return undefined;
  const changedSource = ensureSession(context).changes.some(({ path, steps }) => isSource(path) && steps.length > 0);
  const carriesSource = ({ outgoing }: Effect): boolean =>
    isHere(outgoing?.cwd) && (outgoing?.by === 'push' ? sendsSource(context, outgoing, changedSource) : changedSource);
  if (!sharing.some(carriesSource)) return undefined;
  if (
    firstTime(
      context,
      failures.map(({ call_id }) => `shared after ${call_id}`),
    ).length === 0
  )
    return undefined;
  const lines = [
    `gate: test_first (tests.failed): the last run on this source failed: ${failures.map(failedRunText).join('; ')}.`,
    'Fix it and run it again. If the failure is expected or is not yours, send the same call again, and tell the person.',
  ];
  return answer('deny', 'tests.failed', lines.join('\n'));
}
