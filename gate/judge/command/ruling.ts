import type { Verdict } from '../../record/model/policy.ts';

export interface Ruling {
  verdict: Verdict;
  rule: string;
  reason: string;
  /** The way out of a denial. */
  next?: string;
  /** What else an approval must bind, such as the remote commit that a push replaces. */
  binds?: string[];
}

export const ANOTHER_ROUTE = 'Take another route, or ask the person.';

export const ask = (rule: string, reason: string, binds?: string[]): Ruling => ({
  verdict: 'ask',
  rule,
  reason,
  binds,
});

export const deny = (rule: string, reason: string, next = ANOTHER_ROUTE): Ruling => ({
  verdict: 'deny',
  rule,
  reason,
  next,
});
