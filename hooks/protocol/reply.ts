import { type Answer, isHold } from '../../gate/flows/guard/answer.ts';
import type { Reply } from './events.ts';

export const SILENT: Reply = { stdout: '', stderr: '', exitCode: 0 };

export interface Message {
  /** For the agent. */
  notes?: string[];
  /** For the person. */
  warnings?: string[];
  permission?: { permissionDecision: string; permissionDecisionReason: string };
  /** Sends the agent back at Stop. */
  block?: string | null;
}

/** For a host that cannot ask the person, every hold is a denial. */
export const denialOf = (answer: Answer): Message['permission'] =>
  isHold(answer) ? { permissionDecision: 'deny', permissionDecisionReason: answer.reason } : undefined;

/** Whether an event of this name comes before a call, for code that runs without the descriptors. */
export const isBeforeCall = (event: string): boolean => /^(Pre|Before)(Tool(Use)?|\w+Command)$/i.test(event);

/** The JSON form that several hosts read. It has no field beyond what is needed, because a host may fail on one it does not know. */
export function jsonReply(event: string, { notes = [], warnings = [], permission, block }: Message): Reply {
  const specific = { ...permission, ...(notes.length > 0 && { additionalContext: notes.join('\n') }) };
  const body = {
    ...(block && { decision: 'block', reason: block }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName: event, ...specific } }),
    ...(warnings.length > 0 && { systemMessage: warnings.join('\n') }),
  };
  return Object.keys(body).length === 0 ? SILENT : { ...SILENT, stdout: `${JSON.stringify(body)}\n` };
}
