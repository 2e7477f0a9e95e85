import { assess } from '../../judge/decision/assess.ts';
import { isPlainProceed } from '../../judge/decision/decide.ts';
import { withCompiler } from '../../judge/evidence/deep.ts';
import { updateApprovals } from '../../record/approvals/approval-store.ts';
import { about } from '../../record/approvals/holds.ts';
import type { Submission } from '../../record/approvals/submission.ts';
import type { Assessment } from '../../record/model/assessment.ts';
import type { Context } from '../../record/model/context.ts';
import type { Evidence } from '../../record/model/evidence.ts';
import { submit } from './submit.ts';

const COMPILER_MS = 120_000;

const isCompiled = ({ files, missing_evidence }: Assessment): boolean =>
  files.some(({ compiler }) => compiler) && !missing_evidence.some((gap) => gap.startsWith('compiler check of '));

/** `gate assess --deep`. `relayed` is what the hook has just made of the same command, in the time that it had. */
export function submitDeep(context: Context, submission: Submission, relayed?: Assessment): Assessment {
  if (relayed && isCompiled(relayed)) return relayed;
  const { project } = context;
  const deepen = (evidence: Evidence): Evidence => withCompiler(project.root, evidence, COMPILER_MS);
  if (relayed && !isPlainProceed(relayed)) {
    // The hook's hold stands. Submitting again would count as the second try that lifts some holds.
    const { decision, requires_confirmation, rule, reason } = relayed;
    return {
      ...assess(context, submission.candidate, submission.risks, deepen).assessment,
      decision,
      requires_confirmation,
      rule,
      reason,
    };
  }
  const assessment = submit(context, submission, undefined, deepen);
  if (!isPlainProceed(assessment)) {
    updateApprovals(project.state, (store) => {
      store.approvals = store.approvals.filter(
        (approval) => approval.by === 'person' || !about(project, assessment.id)(approval),
      );
    });
  }
  return assessment;
}
