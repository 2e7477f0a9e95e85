import { absoluteOf, placeOf } from '../../base/repo/place.ts';
import { statOf } from '../../base/state/disk.ts';
import { approvalStatusOf } from '../../judge/decision/approval-status.ts';
import { readApprovals } from '../../record/approvals/approval-store.ts';
import { reserve } from '../../record/approvals/approvals.ts';
import { saveContents } from '../../record/approvals/candidate-store.ts';
import { findHold } from '../../record/approvals/holds.ts';
import { openCall, readCall } from '../../record/authorship/open-calls.ts';
import { callKey } from '../../record/authorship/state-names.ts';
import { type Candidate, filesOf, makeCandidate, type WritePlan } from '../../record/model/candidate.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { guardedNames } from '../../record/policy/aliases.ts';
import { pathFacts, targetOf } from '../../record/policy/path-rules.ts';
import { type Answer, answer, type Call } from './answer.ts';
import { callFields, enforce, mayRun } from './hold.ts';
import { assessNow, denyRejected, denyUnapproved } from './unapproved.ts';

/** The answer for a candidate, whether a structured write or a command brings it. */
export function judgeWrite(context: SessionContext, call: Call, candidate: Candidate, refusal?: string): Answer {
  const { project, policy, caller } = context;
  if (findHold(project, readApprovals(project.state), candidate.id)?.rejected) return denyRejected(candidate);
  const { approval, lapsed } = approvalStatusOf(context, candidate);
  if (approval && reserve(project, approval.id, filesOf(candidate), callKey(caller.session, call.id))) {
    const person = approval.by === 'person';
    return answer(
      person ? 'allow' : 'pass',
      'approval.match',
      `gate: these are the bytes ${person ? 'that the person approved' : 'that were assessed'}`,
    );
  }
  const inRepository = candidate.changes.some(({ file }) => placeOf(context, file.path).relative !== null);
  if (policy.mode !== 'strict' || !inRepository) return assessNow(context, call, candidate, refusal);
  if (approval)
    return answer(
      'deny',
      'approval.reserved',
      'gate: another call is already writing this approved candidate. Read the file again before you retry.',
    );
  return denyUnapproved(context, candidate, lapsed ? ['Its approval lapsed when HEAD moved.'] : [], refusal);
}

/** Decides on a structured write before it runs, and keeps what is needed to check what lands. */
export function guardWrite(context: SessionContext, call: Call, plan: WritePlan): Answer {
  const { project } = context;
  if (plan.unclear) {
    const reason = `gate: cannot tell which file this would write: ${plan.unclear}. Send it again with the file's plain absolute path.`;
    const held = enforce(context, call, answer('deny', 'write.unclear-path', reason));
    if (!mayRun(call, held)) return held;
  }
  const candidate = makeCandidate(project, plan.writes);
  const isScratch = (change: Candidate['changes'][number]): boolean =>
    placeOf(context, change.file.path).zone === 'scratch' &&
    !change.file.via &&
    guardedNames(context, absoluteOf(project, change.file.path)).length === 0 &&
    !pathFacts(context, targetOf(change)).protection;
  if (candidate.changes.every(isScratch)) return answer('pass', 'default.proceed', 'it changes nothing in the project');

  // A host can present one write twice, as a shell command and then as the patch inside it.
  const open = readCall(project.state, callKey(context.caller.session, call.id));
  if (call.repeats && open?.subject === candidate.id)
    return answer('pass', 'default.proceed', 'it has just been let through');

  const given = enforce(context, call, {
    ...judgeWrite(context, call, candidate, plan.refusal),
    candidate: candidate.id,
  });
  if (mayRun(call, given)) {
    for (const change of candidate.changes) saveContents(project.state, change);
    const files = filesOf(candidate);
    const modes = files.map(({ path }) => statOf(absoluteOf(project, path))?.mode ?? 0);
    openCall(project.state, {
      ...callFields(context, call, given),
      kind: 'write',
      files,
      modes,
      batched: call.batched,
    });
  }
  return given;
}
