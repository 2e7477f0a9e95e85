import type { Caller } from '../../record/model/context.ts';
import type { Policy } from '../../record/model/policy.ts';
import type { RuleId } from '../../record/model/rules.ts';

/** One tool call, as the guard sees it. */
export interface Call {
  id: string;
  /** The call that this one is a step of. The host reports only the end of that. */
  partOf?: string;
  /** The subagent that makes the call. */
  agent: string | null;
  /** The transcript in which its result will appear. */
  transcript: Caller['transcript'];
  /** Whether the host can put a question to the person. */
  canAsk: boolean;
  /** The host has already presented this call in another form. */
  repeats: boolean;
  /** The host may ask about several calls before it runs any of them. */
  batched?: boolean;
}

/** The guard's answer before a call, in no host's words. */
export interface Answer {
  /** `pass` is no objection, which leaves the host's own prompts in place. `allow` is for what a person approved. */
  permission: 'pass' | 'allow' | 'ask' | 'deny';
  rule: RuleId;
  reason: string;
  /** What the person reads in place of `reason`, if the host puts the question to them. */
  prompt?: string;
  candidate: string | null;
  /** Facts for the agent. */
  notes: string[];
  /** For the person. */
  warnings: string[];
}

export function answer(
  permission: Answer['permission'],
  rule: RuleId,
  reason: string,
  more: Partial<Answer> = {},
): Answer {
  return { permission, rule, reason, candidate: null, notes: [], warnings: [], ...more };
}

export const isHold = ({ permission }: Answer): boolean => permission === 'ask' || permission === 'deny';

/** Whether a hold goes to the host's prompt. */
export const mayAsk = ({ holds }: Policy, hostCanAsk: boolean): boolean => hostCanAsk && holds === 'ask';

/** Where the host would not put a question to the person, the call is denied, and waits for `gate approve`. */
export function askOrDeny({ prompt, ...given }: Answer, canAsk: boolean): Answer {
  if (given.permission !== 'ask') return given;
  return canAsk ? { ...given, reason: prompt ?? given.reason } : { ...given, permission: 'deny' };
}
