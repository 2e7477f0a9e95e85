import * as z from 'zod/mini';
import { type Format, readDocument } from '../../base/state/document.ts';
import { later } from '../../base/state/later.ts';
import type { State } from '../../base/state/state.ts';
import { TARGETS, type Target } from './chances.ts';
import { PROMOTED } from './promoted-facts.ts';

/** What outcomes taught about one scope: `repository`, `kind:KIND` or `area:FOLDER`. */
export interface Fact {
  scope: string;
  /** It is added to the log-odds of the prior. */
  shift: number;
  /** The rows behind it, how many of them had the event, and how many the priors expected to. */
  rows: number;
  events: number;
  expected: number;
}

export interface Fitted {
  /** The time of the newest row in the fit. Only later rows can test it. */
  through: number;
  facts: Fact[];
}

export type Rates = Partial<Record<Target, Fitted>>;

export interface Learned {
  id: string;
  at: string;
  rates: Rates;
  /** The promotions that a rollback returns to, the latest last. */
  earlier?: string[];
}

const shape = later(() => {
  const fact = z.object({
    scope: z.string(),
    shift: z.number(),
    rows: z.number(),
    events: z.number(),
    expected: z.number(),
  });
  return z.object({
    id: z.string(),
    at: z.string(),
    rates: z.partialRecord(z.enum(TARGETS), z.object({ through: z.number(), facts: z.array(fact) })),
    earlier: z.optional(z.array(z.string())),
  });
});
export const LEARNED: Format<Learned> = { version: 1, shape };

export const SHADOW = 'shadow.json';

/** The last fit, which enters no score. */
export const readShadow = (state: State): Learned | null => readDocument(state, SHADOW, LEARNED);

/** The facts in force. */
export const readPromoted = (state: State): Learned | null => readDocument(state, PROMOTED, LEARNED);
