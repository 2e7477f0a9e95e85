import { listed, oneLine, shortId } from '../../base/text/printable.ts';
import { checkPaths } from '../../judge/decision/approval-status.ts';
import { assess } from '../../judge/decision/assess.ts';
import { askingFiles, isForPerson, isPlainProceed } from '../../judge/decision/decide.ts';
import {
  askPerson,
  factLines,
  factsForPerson,
  holdMessage,
  needsApproval,
  proceedNotes,
  promptText,
  wayOut,
} from '../../judge/decision/messages.ts';
import { readApprovals } from '../../record/approvals/approval-store.ts';
import { storeCandidate } from '../../record/approvals/candidate-store.ts';
import { findHold, placeHold } from '../../record/approvals/holds.ts';
import { recordedVersion } from '../../record/authorship/authorship.ts';
import type { Decision } from '../../record/model/assessment.ts';
import { type Candidate, filesOf } from '../../record/model/candidate.ts';
import type { SessionContext } from '../../record/model/context.ts';
import type { RuleId } from '../../record/model/rules.ts';
import { oblige } from '../obligations/obligations.ts';
import { keepHeld, logAssessment, rejected } from '../obligations/submit.ts';
import { type Answer, answer, type Call } from './answer.ts';
import { nearMiss } from './near-miss.ts';

const UNAPPROVED: RuleId = 'strict.unapproved';

const refuse = (decision: Decision, id: string): Answer =>
  answer('deny', decision.rule, holdMessage(decision, [], wayOut(decision, id)));

export const denyRejected = ({ id }: Candidate): Answer => refuse(rejected(), id);

/** In `strict`, a write that matches no approval is stored and denied, without being assessed. */
export function denyUnapproved(
  context: SessionContext,
  candidate: Candidate,
  facts: string[],
  refusal?: string,
): Answer {
  const { project } = context;
  const blocked = checkPaths(context, candidate);
  if (blocked?.decision === 'reject') return refuse(blocked, candidate.id);
  const id = shortId(candidate.id);
  const paths = filesOf(candidate).map(({ path }) => path);
  const reason = `this write to ${listed(paths)} matches no approved candidate`;
  const deny = (...lines: string[]): Answer =>
    answer('deny', UNAPPROVED, [`gate: strict mode: ${reason}.`, ...lines].join('\n'));
  if (refusal) return deny(`It would not apply either: ${oneLine(refusal)}. Correct it and send it again.`);

  const earlier = findHold(project, readApprovals(project.state), candidate.id);
  if (earlier && earlier.rule !== UNAPPROVED) {
    const next =
      earlier.decision === 'ask_human' || earlier.decision === 'proceed'
        ? askPerson(id)
        : `Run \`gate assess ${id}\` again for the way out.`;
    return deny(`  It was assessed and held: ${earlier.reason}.`, next);
  }
  storeCandidate(project.state, candidate);
  placeHold(context, { id: candidate.id, kind: 'write', decision: 'unassessed', rule: UNAPPROVED, reason, paths });
  return deny(
    ...[...facts, ...nearMiss(context, candidate)].map((fact) => `  ${fact}`),
    `Run \`gate assess ${id}\` (or \`npx gate assess ${id}\`). If it says proceed, send the same call again.`,
  );
}

export function assessNow(context: SessionContext, call: Call, candidate: Candidate, refusal?: string): Answer {
  const { policy } = context;
  const assessed = assess(context, candidate);
  const { assessment, evidence } = assessed;
  logAssessment(context, assessed, call.id);
  const notes = proceedNotes(policy.bounds, evidence);
  if (isPlainProceed(assessment) || isForPerson(assessment) || policy.mode === 'observe') oblige(context, evidence);
  if (isPlainProceed(assessment)) return answer('pass', assessment.rule, assessment.reason, { notes });

  // Nobody should be asked to approve a call that the host is going to refuse.
  if (!refusal && policy.mode !== 'observe') keepHeld(context, assessed);
  const next =
    refusal && assessment.decision !== 'reject'
      ? `It would not apply either: ${oneLine(refusal)}.`
      : wayOut(assessment, candidate.id);
  const otherBytes = nearMiss(context, candidate);
  const reason = holdMessage(assessment, [...factLines(assessment), ...otherBytes], next);
  if (!isForPerson(assessment)) return answer('deny', assessment.rule, reason);
  const isRepeat = askingFiles(assessment.rule, evidence.files).some(({ path }) =>
    filesOf(candidate).some(
      (file) => file.path === path && recordedVersion(context.project, path, file.before)?.approved,
    ),
  );
  const prompt = refusal
    ? undefined
    : promptText(needsApproval(assessment), [...factsForPerson(assessment), ...otherBytes], candidate.id, isRepeat);
  return answer('ask', assessment.rule, reason, { prompt });
}
