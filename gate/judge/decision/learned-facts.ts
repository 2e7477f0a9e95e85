import * as z from 'zod/mini';
import { type Format, readDocument } from '../../base/state/document.ts';
import type { State } from '../../base/state/state.ts';
import { CHANCE_NAMES, type Learned } from '../../record/model/learned.ts';

const shape = () => {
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
    rates: z.partialRecord(z.enum(CHANCE_NAMES), z.object({ through: z.number(), facts: z.array(fact) })),
    earlier: z.optional(z.array(z.string())),
  });
};
export const LEARNED: Format<Learned> = { version: 1, shape };

export const SHADOW = 'shadow.json';

/** The last fit, which enters no score. */
export const readShadow = (state: State): Learned | null => readDocument(state, SHADOW, LEARNED);

/** The facts in force. */
export const readPromoted = (state: State): Learned | null => readDocument(state, PROMOTED, LEARNED);

export const PROMOTED = 'promoted.json';
