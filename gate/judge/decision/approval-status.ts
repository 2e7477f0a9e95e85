import { readHead } from '../../base/repo/head.ts';
import { type Approval, readApprovals } from '../../record/approvals/approval-store.ts';
import { approvalsFor } from '../../record/approvals/approvals.ts';
import { loadCandidate } from '../../record/approvals/candidate-store.ts';
import { DECISIONS, type Decision } from '../../record/model/assessment.ts';
import { type Candidate, filesOf } from '../../record/model/candidate.ts';
import type { Context } from '../../record/model/context.ts';
import { pathFacts, targetOf } from '../../record/policy/path-rules.ts';
import { assess } from './assess.ts';
import { decideByPath, isPlainProceed } from './decide.ts';

const severity = (decision: string): number => (DECISIONS as readonly string[]).indexOf(decision);

/** Whether an approval given at another HEAD still holds: in `guard`, if the result is no worse than it was. */
function carriesOver(context: Context, approval: Approval): boolean {
  if (context.policy.mode === 'strict') return false;
  const { assessment } = assess(context, loadCandidate(context.project.state, approval.id));
  if (approval.by === 'gate') return isPlainProceed(assessment);
  return (
    severity(assessment.decision) <= severity(approval.decision) &&
    assessment.scores.expected_loss <= approval.expected_loss + 1e-9
  );
}

/** Rules 1 and 2 for a candidate as things are now. It is parsed only if C4 makes the kind of change matter. */
export function checkPaths(context: Context, candidate: Candidate): Decision | undefined {
  const decision = decideByPath(candidate.changes.map((change) => pathFacts(context, targetOf(change))));
  return decision?.rule === 'criticality.c4' ? decideByPath(assess(context, candidate).evidence.files) : decision;
}

interface ApprovalStatus {
  /** An approval under which the candidate may land now. */
  approval?: Approval;
  /** Rule 1, or rule 2 where no person has approved. */
  blocked?: Decision;
  /** It was approved, and HEAD has moved since. */
  lapsed: boolean;
}

/** Where a candidate, or some of the files of one, stands with the approvals given so far. */
export function approvalStatusOf(context: Context, candidate: Candidate): ApprovalStatus {
  const { project } = context;
  const approvals = approvalsFor(project, readApprovals(project.state), filesOf(candidate));
  if (approvals.length === 0) return { lapsed: false };
  const head = readHead(project).commit;
  const approval = approvals.find((given) => given.head === head || carriesOver(context, given));
  if (!approval) return { lapsed: true };
  const blocked = checkPaths(context, candidate);
  return blocked && (blocked.decision === 'reject' || approval.by !== 'person')
    ? { blocked, lapsed: false }
    : { approval, lapsed: false };
}
