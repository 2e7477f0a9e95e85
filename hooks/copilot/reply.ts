import { type Answer, isHold } from '../../gate/flows/guard/answer.ts';
import type { Reply } from '../protocol/events.ts';
import { type Message, SILENT } from '../protocol/reply.ts';

/** The host shows the person only lines of progress, and loses a denial's reason unless the exit status is 0. */
export function tellCopilot(_event: string, { notes = [], warnings = [], permission, block }: Message): Reply {
  const body = {
    ...permission,
    ...(block && { decision: 'block', reason: block }),
    ...(notes.length > 0 && { additionalContext: notes.join('\n') }),
  };
  const lines = [
    ...(warnings.length > 0 ? [{ type: 'progress', message: warnings.join('\n') }] : []),
    ...(Object.keys(body).length > 0 ? [body] : []),
  ];
  return { ...SILENT, stdout: lines.map((line) => `${JSON.stringify(line)}\n`).join('') };
}

export function replyToCopilot(answer: Answer, event: string): Reply {
  const { reason, notes, warnings } = answer;
  const permission = isHold(answer) ? { permissionDecision: 'deny', permissionDecisionReason: reason } : undefined;
  return tellCopilot(event, { notes, warnings, permission });
}
