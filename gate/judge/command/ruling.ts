import type { Verdict } from '../../record/model/policy.ts';
import type { RuleId } from '../../record/model/rules.ts';

export interface Ruling {
  verdict: Verdict;
  rule: RuleId;
  reason: string;
  /** The way out, for the agent. A person who is asked reads only the reason. */
  next?: string;
  /** What else an approval must bind, such as the remote commit that a push replaces. */
  binds?: string[];
  /** The same words may stand for another loss next time, so no answer to it is remembered. */
  once?: boolean;
  /** The files whose present content the command takes. */
  atRisk?: string[];
  /** It passes only because gate did not look, as the reason says. */
  unchecked?: boolean;
}

/** A pass that holds only if the files, given by their names, are saved first. */
export const onceSaved = (rule: RuleId, atRisk: string[]): Ruling[] =>
  atRisk.length > 0 ? [{ verdict: 'pass', rule, reason: 'a checkpoint holds what it takes', atRisk }] : [];

export const ANOTHER_ROUTE = 'Take another route, or ask the person.';

export const ask = (rule: RuleId, reason: string, binds?: string[]): Ruling => ({
  verdict: 'ask',
  rule,
  reason,
  binds,
});

export const askEachTime = (...asked: Parameters<typeof ask>): Ruling => ({ ...ask(...asked), once: true });

export const deny = (rule: RuleId, reason: string, next = ANOTHER_ROUTE): Ruling => ({
  verdict: 'deny',
  rule,
  reason,
  next,
});
