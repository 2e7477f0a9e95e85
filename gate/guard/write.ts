import { reserve } from '../candidate/approvals.ts';
import { readBook } from '../candidate/book.ts';
import { type Candidate, filesOf, makeCandidate, type Plan } from '../candidate/candidate.ts';
import { findHold, placeHold } from '../candidate/holds.ts';
import { saveContents, storeCandidate } from '../candidate/store.ts';
import type { SessionContext } from '../context.ts';
import { assess } from '../decision/assess.ts';
import { type Decision, isForPerson, isPlainProceed } from '../decision/decide.ts';
import { askPerson, factLines, holdMessage, proceedNotes, wayOut } from '../decision/messages.ts';
import { checkPaths, standingOf } from '../decision/standing.ts';
import { keepHeld, logAssessment, REJECTED } from '../decision/submit.ts';
import { guardedNames } from '../policy/aliases.ts';
import { pathFacts, targetOf } from '../policy/path-rules.ts';
import { absoluteOf, placeOf } from '../project/place.ts';
import { openCall, readCall } from '../session/calls.ts';
import { callKey } from '../session/names.ts';
import { oblige } from '../session/obligations.ts';
import { statOf } from '../state/disk.ts';
import { listed, oneLine, shortId } from '../text/printable.ts';
import { type Answer, answer, type Call } from './answer.ts';
import { callFields, enforce, mayRun } from './hold.ts';
import { nearMiss } from './near-miss.ts';

const UNAPPROVED = 'strict.unapproved';

const refuse = (decision: Decision, id: string): Answer =>
  answer('deny', decision.rule, holdMessage(decision, [], wayOut(decision, id)));

/** In `strict`, a write that matches no approval is stored and denied, without being assessed. */
function denyUnapproved(context: SessionContext, candidate: Candidate, facts: string[], doomed?: string): Answer {
  const { project } = context;
  const blocked = checkPaths(context, candidate);
  if (blocked?.decision === 'reject') return refuse(blocked, candidate.id);
  const id = shortId(candidate.id);
  const paths = filesOf(candidate).map(({ path }) => path);
  const reason = `this write to ${listed(paths)} matches no approved candidate`;
  const deny = (...lines: string[]): Answer =>
    answer('deny', UNAPPROVED, [`gate: strict mode: ${reason}.`, ...lines].join('\n'));
  if (doomed) return deny(`It would not apply either: ${oneLine(doomed)}. Correct it and send it again.`);

  const earlier = findHold(project, readBook(project.state), candidate.id);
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

function assessNow(context: SessionContext, call: Call, candidate: Candidate, doomed?: string): Answer {
  const { policy } = context;
  const assessed = assess(context, candidate);
  const { assessment, evidence } = assessed;
  logAssessment(context, assessed, call.id);
  const notes = proceedNotes(policy.bounds, evidence);
  if (isPlainProceed(assessment) || isForPerson(assessment) || policy.mode === 'observe') oblige(context, evidence);
  if (isPlainProceed(assessment)) return answer('pass', assessment.rule, assessment.reason, { notes });

  // Nobody should be asked to approve a call that the host is going to refuse.
  if (!doomed && policy.mode !== 'observe') keepHeld(context, assessed);
  const next =
    doomed && assessment.decision !== 'reject'
      ? `It would not apply either: ${oneLine(doomed)}.`
      : isForPerson(assessment)
        ? askPerson(candidate.id, call.canAsk)
        : wayOut(assessment, candidate.id);
  const reason = holdMessage(assessment, [...factLines(assessment), ...nearMiss(context, candidate)], next);
  return answer(isForPerson(assessment) ? 'ask' : 'deny', assessment.rule, reason);
}

/** The answer for a candidate, whether a structured write or a command brings it. */
export function judgeWrite(context: SessionContext, call: Call, candidate: Candidate, doomed?: string): Answer {
  const { project, policy, caller } = context;
  if (findHold(project, readBook(project.state), candidate.id)?.rejected) return refuse(REJECTED, candidate.id);
  const { approval, lapsed } = standingOf(context, candidate);
  if (approval && reserve(project, approval.id, filesOf(candidate), callKey(caller.session, call.id))) {
    const person = approval.by === 'person';
    return answer(
      person ? 'allow' : 'pass',
      'approval.match',
      `gate: these are the bytes ${person ? 'that the person approved' : 'that were assessed'}`,
    );
  }
  const inRepository = candidate.changes.some(({ file }) => placeOf(context, file.path).relative !== null);
  if (policy.mode !== 'strict' || !inRepository) return assessNow(context, call, candidate, doomed);
  if (approval)
    return answer(
      'deny',
      'approval.reserved',
      'gate: another call is already writing this approved candidate. Read the file again before you retry.',
    );
  return denyUnapproved(context, candidate, lapsed ? ['Its approval lapsed when HEAD moved.'] : [], doomed);
}

/** Decides on a structured write before it runs, and keeps what is needed to check what lands. */
export function guardWrite(context: SessionContext, call: Call, plan: Plan): Answer {
  const { project } = context;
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
    ...judgeWrite(context, call, candidate, plan.doomed),
    candidate: candidate.id,
  });
  if (mayRun(call, given)) {
    for (const change of candidate.changes) saveContents(project.state, change);
    const files = filesOf(candidate);
    const modes = files.map(({ path }) => statOf(absoluteOf(project, path))?.mode ?? 0);
    openCall(project.state, { ...callFields(context, call, given), kind: 'write', files, modes });
  }
  return given;
}
