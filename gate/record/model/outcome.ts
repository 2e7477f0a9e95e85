import { EVENTS } from '../../../math/score.ts';

export const STATUSES = ['completed', 'skipped', 'rejected'] as const;
export type Status = (typeof STATUSES)[number];

export const LABELS = ['success', ...EVENTS] as const;
type LabelName = (typeof LABELS)[number];
/** Whether each thing happened. One that is absent is unknown. */
export type Labels = Partial<Record<LabelName, boolean>>;

/** Where labels differ, the earlier source in this list is believed. What the agent says never trains. */
export const SOURCES = ['person', 'rewind', 'compiler', 'tests', 'history', 'agent'] as const;
export type OutcomeSource = (typeof SOURCES)[number];

/** What became of a candidate, by one source. */
export interface Outcome {
  source: OutcomeSource;
  status?: Status;
  labels: Labels;
  lesson?: string;
  /** For what someone says: whether the candidate had landed by then. */
  landed?: boolean;
  /** Other changes went through the same run or rewind, so it cannot be put down to this candidate, and does not train. */
  shared?: boolean;
}
