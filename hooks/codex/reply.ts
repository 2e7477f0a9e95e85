import { type Answer, isHold } from '../../gate/flows/guard/answer.ts';
import type { Reply } from '../protocol/events.ts';
import { jsonReply } from '../protocol/reply.ts';

/** Codex treats `ask` and a bare `allow` as a failed hook. So every hold is a denial, and to allow is to say nothing. */
export function replyToCodex(answer: Answer): Reply {
  const { reason, notes, warnings } = answer;
  const permission = isHold(answer) ? { permissionDecision: 'deny', permissionDecisionReason: reason } : undefined;
  return jsonReply('PreToolUse', { notes, warnings, permission });
}
