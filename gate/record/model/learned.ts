import type { EventName } from '../../../math/score.ts';

/** The chances that outcomes can teach. That of `failure` is 1 - `p_success`. */
export const CHANCE_NAMES = ['dependency_break', 'test_regression', 'failure'] as const;

export type ChanceName = (typeof CHANCE_NAMES)[number];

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

export interface FittedFacts {
  /** The time of the newest row in the fit. Only later rows can test it. */
  through: number;
  facts: Fact[];
}

export type Rates = Partial<Record<ChanceName, FittedFacts>>;

export interface Learned {
  id: string;
  at: string;
  rates: Rates;
  /** The promotions that a rollback returns to, the latest last. */
  earlier?: string[];
}

/** A candidate's chance under some facts: that of its riskiest file, and never under `floor`. */
export interface Estimate {
  path: string;
  prior: number;
  facts: Pick<Fact, 'scope' | 'shift'>[];
  floor: number;
}

/** How promoted facts set one input of the score. `without` is its chance by the priors alone. */
export interface Adjustment extends Estimate {
  target: ChanceName;
  input: EventName | 'failure';
  without: number;
}

/** What an assessment says of the facts that it used. */
export interface FactsUsed {
  promotion: string;
  adjustments: Adjustment[];
}
