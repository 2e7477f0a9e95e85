import type { Answer } from '../../gate/flows/guard/answer.ts';
import type { Reply } from '../protocol/events.ts';
import { denialOf, type Message, SILENT } from '../protocol/reply.ts';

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

export const replyToCopilot = (answer: Answer, event: string): Reply =>
  tellCopilot(event, { notes: answer.notes, warnings: answer.warnings, permission: denialOf(answer) });
