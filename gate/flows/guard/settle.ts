import { openProject } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { isDeclined, resultOf, sinceAllowed } from '../../judge/transcript/find-result.ts';
import { DAY_MS } from '../../record/approvals/approval-store.ts';
import { closeCall, type OpenCall, openCalls } from '../../record/authorship/open-calls.ts';
import type { Context, SessionContext } from '../../record/model/context.ts';
import { followBranch } from '../../record/policy/task-scope.ts';
import { readSession } from '../../record/session/session.ts';
import { policyFor } from '../../record/session/session-bounds.ts';
import type { Call } from './answer.ts';
import { aloneWith, settleBatched } from './batched-writes.ts';
import type { CallEnding } from './call-ending.ts';
import { closeDeclined, readAnswers } from './prompt-answer.ts';
import { settleCommand } from './settle-command.ts';
import { hasLanded, settleWrite } from './settle-write.ts';

/** The context in which a call was made, which may be another session's or another worktree's. */
function contextOf(context: SessionContext, call: OpenCall): SessionContext {
  const caller =
    call.session === context.caller.session
      ? context.caller
      : { ...context.caller, session: call.session, transcript: null };
  if (call.root === context.project.root) return { ...context, caller };
  const project = openProject(call.root, context.project.state.dry);
  return { ...context, caller, project, policy: policyFor(project, caller) };
}

/** Ends a call, and returns what the agent should be told. Of several processes that try, one does it. */
export function settle(context: SessionContext, call: OpenCall, ending: CallEnding): string[] {
  // The policy is read while the call is still open, so that a change which the call made to it is not taken for the person's.
  const own = statOf(call.root) ? contextOf(context, call) : null;
  const batched = call.kind === 'write' && call.batched ? call.files.map(({ path }) => path) : [];
  const close = (): string[] | null =>
    closeCall(context.project.state, call, () => {
      if (!own) return null;
      if (isDeclined(call, ending)) closeDeclined(own, call);
      if (call.kind === 'write') return (call.batched ? settleBatched : settleWrite)(own, call, ending);
      followBranch(own);
      return settleCommand(own, call, ending);
    });
  return aloneWith(context.project, batched, close) ?? [];
}

/** A command's `ranMs`, for a host that gives it only in its transcript. */
export function loggedRunTime({ hosts, caller }: SessionContext, call: OpenCall): number | undefined {
  const formats = hosts.transcripts.filter(({ host, logsConsent }) => logsConsent && host === caller.host);
  return call.kind === 'command' && formats.length > 0 ? sinceAllowed(formats, call) : undefined;
}

function endingInTranscript(context: SessionContext, call: OpenCall): CallEnding | null {
  const result = resultOf(context.hosts.transcripts, call);
  if (!result || result.status === 'running') return null;
  const { status, at, decidedBy } = result;
  const ranMs = loggedRunTime(context, call);
  return { status: status === 'interrupted' ? 'failed' : status, prompt: false, at, decidedBy, ranMs };
}

const UNKNOWN: CallEnding = { status: 'unknown', prompt: false };

/** Before a call: settles the earlier ones that have ended without a PostToolUse. */
export function settleEarlier(context: SessionContext, { id, agent }: Call): void {
  const { project, caller } = context;
  for (const call of openCalls(project)) {
    const mine = call.session === caller.session;
    if (mine && call.id === id) continue;
    if (Date.now() - call.at > DAY_MS) settle(context, call, UNKNOWN);
    if (!mine || (call.kind === 'command' && call.returned)) continue;
    const turnOver = call.agent === agent && call.turn !== caller.turn;
    const landed = (): boolean =>
      call.kind === 'write' && call.approval !== 'asked' && call.root === project.root && hasLanded(project, call);
    const ending = endingInTranscript(context, call) ?? (turnOver || landed() ? UNKNOWN : null);
    if (ending) settle(context, call, ending);
  }
}

/** At Stop: settles the session's calls. With `busy`, background work is still running, and its calls stay open. */
export function settleSession(context: SessionContext, busy: boolean): void {
  readAnswers(context);
  for (const call of openCalls(context.project).filter(({ session }) => session === context.caller.session)) {
    const job = call.kind === 'command' && call.returned;
    const ending = job ? null : endingInTranscript(context, call);
    if (job) settle(context, call, busy ? { status: 'running', prompt: false } : UNKNOWN);
    else if (ending || !busy || call.agent === null) settle(context, call, ending ?? UNKNOWN);
  }
}

/** A person's command, acting for a session that may be over. */
export function asSession(context: Context, session: string): SessionContext {
  const { host = '', transcript = null } = readSession(context.project.state, session) ?? {};
  return { ...context, caller: { session, host, transcript, turn: null } };
}

const openHere = ({ project }: Context): OpenCall[] => openCalls(project).filter(({ root }) => root === project.root);

/** Settles the calls that an interrupt or a crash left open in this worktree, so that their changes count. */
export function settleAll(context: Context): void {
  for (const session of new Set(openHere(context).map((call) => call.session)))
    settleSession(asSession(context, session), false);
}

/** As `settleAll`, for only the calls that their transcript shows to have ended. A session may be at work on the others. */
export function settleEnded(context: Context): void {
  for (const call of openHere(context).filter((open) => open.kind === 'write' || !open.returned)) {
    const own = asSession(context, call.session);
    const ending = endingInTranscript(own, call);
    if (ending) settle(own, call, ending);
  }
}
