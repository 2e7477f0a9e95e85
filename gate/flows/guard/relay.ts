import { InputError, Refusal } from '../../base/errors/errors.ts';
import type { Project } from '../../base/repo/project.ts';
import { approvalStatusOf } from '../../judge/decision/approval-status.ts';
import { assess } from '../../judge/decision/assess.ts';
import { withCompiler } from '../../judge/evidence/deep.ts';
import type { GateCall } from '../../parse/shell/core/effect.ts';
import { candidateIds, expandId, loadCandidate, readStored } from '../../record/approvals/candidate-store.ts';
import { findSubmission, readSubmission } from '../../record/approvals/submission.ts';
import { readCall } from '../../record/authorship/open-calls.ts';
import type { Assessment } from '../../record/model/assessment.ts';
import { filesOf } from '../../record/model/candidate.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { oblige } from '../obligations/obligations.ts';
import { submit } from '../obligations/submit.ts';

// An agent's sandbox may leave its shell unable to write gate's state. The hook runs outside the sandbox, so it makes and
// records the assessment that the agent asks for, and the CLI prints that.

/** What the hook can spare for `--deep`. The CLI goes on to check for longer. */
const COMPILER_MS = 10_000;

/** The CLI will report bad input itself, to the agent that gave it. */
function unlessBadInput<T>(action: () => T): T | null {
  try {
    return action();
  } catch (error) {
    if (error instanceof InputError || error instanceof Refusal) return null;
    throw error;
  }
}

/** Assesses what a `gate assess` names, unless that has been done since `since`. Null if it is not there to be read. */
export function relayAssess(
  context: SessionContext,
  key: string,
  { argument, cwd, stdin, deep }: Omit<GateCall, 'verb'>,
  since = Number.POSITIVE_INFINITY,
): Assessment | null {
  const submission = unlessBadInput(() => {
    if (argument !== '-') return findSubmission(context, argument, cwd);
    return stdin === null ? null : readSubmission(context, Buffer.from(stdin), 'stdin', cwd);
  });
  if (!submission) return null;
  const stored = readStored(context.project.state, submission.candidate.id);
  if (stored?.assessment && stored.at >= since) return null;
  if (!deep) return submit(context, submission, key);
  return submit(context, submission, key, (evidence) => withCompiler(context.project.root, evidence, COMPILER_MS));
}

/**
 * The files that a `gate apply` would write, or null if its id is not known yet. What it leaves broken is owed by the session
 * that applies it, whoever assessed or approved it.
 */
export function relayApply(context: SessionContext, { argument }: GateCall): string[] | null {
  const { state } = context.project;
  const candidate = unlessBadInput(() => loadCandidate(state, expandId(argument, candidateIds(state))));
  if (!candidate) return null;
  if (approvalStatusOf(context, candidate).approval) oblige(context, assess(context, candidate).evidence);
  return filesOf(candidate).map(({ path }) => path);
}

/** The assessment that the hook made for the command that is running now. */
export function relayedAssessment({ state }: Project, id: string): Assessment | undefined {
  const stored = readStored(state, id);
  return stored?.call !== undefined && readCall(state, stored.call) ? stored.assessment : undefined;
}
