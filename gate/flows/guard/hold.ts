import { readHead } from '../../base/repo/head.ts';
import type { OpenCall } from '../../record/authorship/open-calls.ts';
import { record } from '../../record/ledger/ledger.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { finding } from '../../record/model/finding.ts';
import { addFindings } from '../../record/session/session.ts';
import { type Answer, type Call, isHold } from './answer.ts';

/** Logs a hold. In `observe` mode it becomes a line in the report, and the call goes through. */
export function enforce(context: SessionContext, call: Call, held: Answer): Answer {
  if (!isHold(held)) return held;
  const observed = context.policy.mode === 'observe';
  const reason = held.reason.replace(/^gate: /, '').split('\n')[0] ?? '';
  record(
    context.project.state,
    { type: 'hold', call: call.id, id: held.candidate, rule: held.rule, reason, observed },
    context.caller.session,
  );
  if (!observed) return held;
  const withoutRule = reason.replace(`(${held.rule}): `, '\n').split('\n').at(-1) ?? reason;
  addFindings(context, [finding('would have held', withoutRule, { key: held.candidate ?? reason })]);
  return { ...held, permission: 'pass' };
}

/** Whether the call can still run after this answer. */
export const mayRun = (call: Call, { permission }: Answer): boolean =>
  permission !== 'deny' && (permission !== 'ask' || call.canAsk);

/** The fields that every open call has. */
export function callFields({ project, caller }: SessionContext, call: Call, given: Answer): Omit<OpenCall, 'kind'> {
  const approval = given.permission === 'ask' ? 'asked' : given.permission === 'allow' ? 'person' : 'gate';
  const { id, partOf, agent, transcript } = call;
  const { commit: head, branch } = readHead(project);
  return {
    id,
    partOf,
    agent,
    transcript,
    session: caller.session,
    turn: caller.turn,
    root: project.root,
    at: Date.now(),
    from: { head, branch },
    subject: given.candidate,
    approval,
  };
}
