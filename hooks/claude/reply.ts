import type { Answer } from '../../gate/flows/guard/answer.ts';
import type { Reply } from '../protocol/events.ts';
import { jsonReply } from '../protocol/reply.ts';

export function replyToClaude({ permission, reason, notes, warnings }: Answer, event: string): Reply {
  // With no permission field, the person's own prompts still apply.
  if (permission === 'pass') return jsonReply(event, { notes, warnings });
  const reply = jsonReply(event, {
    notes,
    warnings,
    permission: { permissionDecision: permission, permissionDecisionReason: reason },
  });
  // The host lets a call through if anything spoils the JSON. Exit status 2 blocks it even then.
  return permission === 'deny' ? { ...reply, stderr: `${reason}\n`, exitCode: 2 } : reply;
}
