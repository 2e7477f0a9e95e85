import { readHead } from '../../base/repo/head.ts';
import { type Assessed, assess, checkoutKey } from '../../judge/decision/assess.ts';
import { decided, isPlainProceed } from '../../judge/decision/decide.ts';
import { readApprovals } from '../../record/approvals/approval-store.ts';
import { grant } from '../../record/approvals/approvals.ts';
import { storeCandidate } from '../../record/approvals/candidate-store.ts';
import { findHold, type NewHold, placeHold } from '../../record/approvals/holds.ts';
import type { Submission } from '../../record/approvals/submission.ts';
import { record } from '../../record/ledger/ledger.ts';
import type { Assessment, Decision } from '../../record/model/assessment.ts';
import { filesOf } from '../../record/model/candidate.ts';
import type { Context } from '../../record/model/context.ts';
import type { Evidence } from '../../record/model/evidence.ts';
import { updateSession } from '../../record/session/session.ts';
import { oblige } from './obligations.ts';

export const rejected = (): Decision => decided('approval.rejected', 'the person rejected it');

export function logAssessment({ project, caller }: Context, { assessment, inputs }: Assessed, call?: string): void {
  const head = readHead(project).commit;
  record(
    project.state,
    { type: 'assessment', call, worktree: project.worktree, head, assessment, inputs },
    caller?.session,
  );
}

export function holdOf({ id, decision, rule, reason, files }: Assessment): NewHold {
  return { id, kind: 'write', decision, rule, reason, paths: files.map(({ path }) => path) };
}

/** Keeps a held candidate for `gate pending`, and notes what changes the answer the next time. */
export function keepHeld(context: Context, { candidate, assessment, evidence }: Assessed, call?: string): void {
  const { project, caller } = context;
  storeCandidate(project.state, candidate, { assessment, call });
  if (assessment.decision === 'reject') return;
  placeHold(context, holdOf(assessment));
  if (!caller) return;
  updateSession({ ...context, caller }, (session) => {
    if (assessment.rule === 'risk.over-limit') session.tries.push(...evidence.files.map(({ path }) => path));
    if (assessment.decision !== 'inspect_first') return;
    for (const { checkout } of evidence.files) if (checkout) session.once.push(checkoutKey(checkout.root));
  });
}

export function approveAssessed(
  context: Context,
  { candidate, assessment, evidence }: Assessed,
  by: 'person' | 'gate',
): void {
  if (by === 'gate') oblige(context, evidence);
  const { id, decision, rule, scores } = assessment;
  grant(context, { id, by, decision, rule, expected_loss: scores.expected_loss, files: filesOf(candidate) });
}

/** `gate assess`: assesses a candidate and records the result. A plain `proceed` is an approval. */
export function submit(
  context: Context,
  { candidate, risks }: Submission,
  call?: string,
  deepen?: (evidence: Evidence) => Evidence,
): Assessment {
  const { project } = context;
  const assessed = assess(context, candidate, risks, deepen);
  if (findHold(project, readApprovals(project.state), candidate.id)?.rejected)
    Object.assign(assessed.assessment, rejected());
  logAssessment(context, assessed, call);
  if (isPlainProceed(assessed.assessment)) {
    storeCandidate(project.state, candidate, { assessment: assessed.assessment, call });
    approveAssessed(context, assessed, 'gate');
  } else {
    keepHeld(context, assessed, call);
  }
  return assessed.assessment;
}
