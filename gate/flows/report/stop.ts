import { join } from 'node:path';
import { readText } from '../../base/state/disk.ts';
import { save } from '../../base/state/state.ts';
import { maskSecrets } from '../../base/text/mask.ts';
import { oneLine } from '../../base/text/printable.ts';
import { type Claim, mentionsCheck, readClaims } from '../../judge/claims/read-claims.ts';
import { beyondPlan } from '../../judge/scope/plan.ts';
import { type Action, mayHaveHappened } from '../../judge/transcript/actions.ts';
import { openCalls } from '../../record/authorship/open-calls.ts';
import { sessionEntry } from '../../record/authorship/state-names.ts';
import { record } from '../../record/ledger/ledger.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { type Finding, isKind } from '../../record/model/finding.ts';
import { ownChanges } from '../../record/session/changes.ts';
import { addFindings, ensureSession, firstTime } from '../../record/session/session.ts';
import { policyFor } from '../../record/session/session-bounds.ts';
import { settleSession } from '../guard/settle.ts';
import { foreignMoves } from './ledger-since-stop.ts';
import { unreadSource } from './not-checked.ts';
import { renderTurn } from './render.ts';
import { reportOf } from './report.ts';
import { gatherSessionFacts, judgeClaims, type SessionFacts } from './session-facts.ts';
import { readProgress, type StopProgress, writeProgress } from './stop-progress.ts';

/** How the text begins that sends the agent back. Some hosts then present it as a prompt. */
export const SEND_BACK = 'gate: before you finish:';

const MAX_REMEDIES = 15;
/** Each finding sends the agent back once. This stops an agent that makes a new one every time. */
const MAX_SEND_BACKS = 3;

/** What the host says of the turn that is ending. */
export interface StopFacts {
  /** Background work is still running. */
  busy: boolean;
  /** The agent's final message. */
  message: string | null;
  /** A hook has already sent the agent back in this turn. */
  again: boolean;
}

interface TurnEnd {
  /** For the person. Null when the turn did nothing. */
  report: string | null;
  /** Why the agent must go on, or null if it may stop. */
  sendBack: string | null;
}

/** A claim that sent the agent back stands until the agent speaks of that check again. */
function statedClaims(message: string, unanswered: Claim[]): Claim[] {
  return [...readClaims(message), ...unanswered.filter(({ kind }) => !mentionsCheck(message, kind))];
}

const asksForRun = (found: Finding): boolean => isKind(found, 'claim not backed') || isKind(found, 'check not run');

/** The findings for which the agent goes back now. Their keys are saved first, so that no failure can make it loop. */
function dueFindings(context: SessionContext, mendable: Finding[], chain: StopProgress['sentBack']): Finding[] {
  const fresh = firstTime(
    context,
    mendable.map(({ key }) => key),
  );
  if (chain && chain.times >= MAX_SEND_BACKS) return [];
  return mendable.filter((found) => fresh.includes(found.key) && !(asksForRun(found) && chain?.claim));
}

/** Whether a command of the session's may have moved HEAD without the hook seeing it end. */
function movedUnseen({ actions, watch, hookRecords }: SessionFacts, unsettled: boolean): boolean {
  const unseen = ({ rule, surface, outcome, call_id }: Action): boolean =>
    surface === 'vcs' &&
    !rule.startsWith('git.push') &&
    mayHaveHappened({ outcome }) &&
    (!hookRecords?.watched.has(call_id) || (outcome !== 'succeeded' && watch?.heads.length === 0));
  return unsettled || actions.some(unseen);
}

/** Ends a turn. */
export function endTurn(given: SessionContext, { busy, message, again }: StopFacts): TurnEnd {
  const unsettled = openCalls(given.project).some(
    (call) =>
      call.session === given.caller.session && call.kind === 'command' && call.tree && call.approval !== 'asked',
  );
  settleSession(given, busy);
  // Settling can show whose change to a policy file was.
  const context = { ...given, policy: policyFor(given.project, given.caller) };
  const { project, policy, caller } = context;
  const session = ensureSession(context);
  const progress = readProgress(project.state, session);
  const chain = again || progress.sentBack?.turn === caller.turn ? progress.sentBack : null;
  const waiting = new Set(progress.replay.open.map(({ origin }) => origin.call_id));
  const transcript = caller.transcript ?? session.transcript;
  const facts = gatherSessionFacts(context, session, transcript, progress);

  const actions = facts.actions.filter(({ call_id, outcome }) => outcome !== 'unknown' || !waiting.has(call_id));
  const worked = facts.hookRecords?.active === true || actions.some(({ rule }) => !rule.endsWith('.read'));
  const said = message ?? facts.pass.message ?? '';
  const turn = judgeClaims(facts, statedClaims(said, chain ? progress.turn.claims : []));
  const moves = foreignMoves(context, progress, facts.watch?.heads ?? [], movedUnseen(facts, unsettled));
  if (worked) turn.findings.push(...moves);
  const changed = facts.hookRecords?.changedFiles ?? new Set<string>();
  if (facts.pass.plan) {
    const standing = ownChanges(project, session).flatMap(({ path }) => (changed.has(path) ? path : []));
    const beyond = beyondPlan(facts.pass.plan, standing, policy.config);
    addFindings(context, beyond);
    session.findings.push(...beyond);
  }
  const report = reportOf(facts, transcript, turn, said);

  const shown = new Set(progress.shown);
  // A turn that left the source alone owes no run, whoever has changed it since.
  const owesRun = chain !== null || facts.hookRecords?.changedSource === true;
  const isMendable = (found: Finding): boolean => Boolean(found.remedy) && (owesRun || !isKind(found, 'check not run'));
  const mendable = policy.mode === 'observe' ? [] : report.scope.findings.filter(isMendable);
  const due = dueFindings(context, mendable, chain);
  // After a send-back, the person needs to see whether the agent dealt with it.
  const findings = report.scope.findings.filter(
    (found) => !shown.has(found.key) || isKind(found, 'claim not backed') || (chain && mendable.includes(found)),
  );
  const idle = !worked && findings.length === 0 && !chain;
  const undo = changed.size > 0 && report.files.length > 0;
  const unread = unreadSource(report, session).filter(({ minor }) => !minor);
  const gaps = unread.filter(({ key }) => !shown.has(key)).map((gap) => gap.text);
  const text = idle ? null : renderTurn(report, { actions, findings, gaps, undo, causes: progress.causes });

  progress.shown = [...report.scope.findings, ...unread].map(({ key }) => key);
  if (!idle || turn.claims.length > 0) progress.turn = turn;
  const claim = chain?.claim === true || due.some(asksForRun);
  progress.sentBack = due.length > 0 ? { turn: caller.turn, times: (chain?.times ?? 0) + 1, claim } : null;
  writeProgress(project.state, session, progress);
  if (text !== null) {
    const { tier, scope } = report;
    // What was shown before a send-back belongs to the same turn, and a headless run has only this file.
    const earlier = chain ? readText(join(project.state.dir, sessionEntry(session.id, 'report.txt'))) : null;
    save(
      project.state,
      sessionEntry(session.id, 'report.txt'),
      maskSecrets(`${text}\n${earlier ? `\nBefore the agent was sent back:\n${earlier}` : ''}`),
    );
    record(
      project.state,
      { type: 'report', turn: caller.turn, tier, verdict: scope.verdict, findings: scope.reasons.slice(0, 50) },
      session.id,
    );
  }
  const remedies = due
    .slice(0, MAX_REMEDIES)
    .map(({ kind, text: what, remedy }) => `  ${kind}: ${oneLine(what, 300)}. ${remedy}`);
  return { report: text, sendBack: due.length > 0 ? [SEND_BACK, ...remedies].join('\n') : null };
}
