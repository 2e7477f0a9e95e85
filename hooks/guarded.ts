import { join } from 'node:path';
import { GRACE_MS, setDeadline } from '../gate/base/errors/deadline.ts';
import { explainError } from '../gate/base/errors/errors.ts';
import { realPath } from '../gate/base/repo/paths.ts';
import { nameOf } from '../gate/base/repo/place.ts';
import type { Project } from '../gate/base/repo/project.ts';
import { listFolder } from '../gate/base/state/disk.ts';
import { type Answer, answer, askOrDeny, type Call, mayAsk } from '../gate/flows/guard/answer.ts';
import { afterOpenWrites, aloneWith } from '../gate/flows/guard/batched-writes.ts';
import { guardCommand, type ShellCommand } from '../gate/flows/guard/command.ts';
import { answerDespite, type PartialCall } from '../gate/flows/guard/fault.ts';
import { promptsReachPerson, readAnswers } from '../gate/flows/guard/prompt-answer.ts';
import { settleEarlier } from '../gate/flows/guard/settle.ts';
import { guardWrite } from '../gate/flows/guard/write.ts';
import { CALLS } from '../gate/record/authorship/state-names.ts';
import type { Caller, SessionContext } from '../gate/record/model/context.ts';
import { policyPath } from '../gate/record/policy/files.ts';
import { endLeftScope } from '../gate/record/policy/task-scope.ts';
import { ensureSession, firstTime } from '../gate/record/session/session.ts';
import { policyFor } from '../gate/record/session/session-bounds.ts';
import { openContext } from './context.ts';
import { CANARY_SESSION } from './locate.ts';
import { boundsNews, policyWarnings } from './notices.ts';
import type { HostCall, Intent } from './protocol/events.ts';

type Guarded = Extract<Intent, { type: 'write' }> | (ShellCommand & { type: 'command' });

/** Finding out whether the host can ask reads its settings, which a call that only reads never needs. */
export type SeenCall = HostCall & { hostCanAsk(): boolean };

function decideWrite(context: SessionContext, call: Call, { paths, plan }: Extract<Intent, { type: 'write' }>): Answer {
  if (!call.batched) return guardWrite(context, call, plan());
  const names = paths.map((path) => nameOf(context.project, realPath(path)));
  return aloneWith(context.project, names, () => guardWrite(context, call, afterOpenWrites(context, plan())));
}

function decide(context: SessionContext, made: Call, intent: Guarded): Answer {
  readAnswers(context);
  const session = ensureSession(context);
  const call = { ...made, canAsk: made.canAsk && promptsReachPerson(session) };
  if (listFolder(join(context.project.state.dir, CALLS)).length > 0) settleEarlier(context, call);
  // A call that has now turned out to be over may have been all that kept the person's own change from applying.
  if (context.policy.unapproved.length > 0) context.policy = policyFor(context.project, context.caller);
  const news = boundsNews(context, session);
  const given = intent.type === 'write' ? decideWrite(context, call, intent) : guardCommand(context, call, intent);
  const broken = context.policy.broken.map(({ message }) => `gate: ${message} Its last readable version is in force.`);
  return {
    ...askOrDeny(given, call.canAsk),
    notes: [...news, ...given.notes],
    warnings: [...broken, ...endLeftScope(context), ...firstTime(context, policyWarnings(context))],
  };
}

function decideOrFail(context: SessionContext, call: Call, intent: Guarded): Answer {
  const { project, policy, caller } = context;
  if (caller.session === CANARY_SESSION) Object.assign(policy, { mode: 'guard', off: false });
  if (policy.off) return answer('pass', 'gate.off', 'gate is off');
  const remains: PartialCall =
    intent.type === 'write' ? { paths: intent.paths } : { classification: intent.classification };
  function despite(cause: string): Answer {
    setDeadline(GRACE_MS);
    return answerDespite(context, cause, remains);
  }
  const [broken] = policy.broken;
  const mends = remains.paths?.every((path) => policyPath(nameOf(project, realPath(path))));
  if (broken && policy.mode === 'strict' && !mends) return despite(broken.message);
  try {
    return decide(context, call, intent);
  } catch (error) {
    return despite(explainError(error));
  }
}

/** Runs the guard on a call that can change something, under the fault policy. */
export function guarded(project: Project, caller: Caller, { hostCanAsk, ...call }: SeenCall, intent: Guarded): Answer {
  const context = openContext(project, caller);
  const canAsk = mayAsk(context.policy, hostCanAsk());
  return askOrDeny(decideOrFail(context, { ...call, canAsk }, intent), canAsk);
}
