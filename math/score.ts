import { CRITICALITY, type Stage } from './criticality.ts';
import { sum } from './sum.ts';

export const EVENTS = [
  'dependency_break',
  'public_api_break',
  'test_regression',
  'security_sensitive_change',
  'migration_failure',
  'external_state_damage',
] as const;
export type EventName = (typeof EVENTS)[number];

interface RiskEvent {
  event: EventName;
  p_event: number;
  disutility: number;
}

export type Variances = Record<'p_success' | 'benefit' | 'review_cost' | 'p_event' | 'disutility' | 'scenario', number>;

type ConfidenceFactors = Record<
  'p_success' | 'evidence_quality' | 'testability' | 'reversibility' | 'source_reliability' | 'scope_control',
  number
>;

export interface ScoreInput {
  p_success: number;
  benefit: number;
  review_cost: number;
  stage: Stage;
  events: RiskEvent[];
  confidence_factors: ConfidenceFactors;
  variances: Variances;
  /** Known terms of the variance. Their sum replaces the formula. */
  variance_terms?: Record<string, number> | null;
}

export interface Scores {
  expected_loss: number;
  expected_utility: number;
  utility_sd: number;
  rau: number;
  benefit: number;
  confidence: number;
}

/** RAU is the 10th percentile of a normally distributed utility. */
const Z_90 = 1.28;

/** A failing test costs the same wherever it is, so criticality raises every event but that one. */
export function disutility({ event, disutility: prior }: RiskEvent, stage: Stage): number {
  return event === 'test_regression' ? prior : Math.max(prior, CRITICALITY[stage]);
}

function geometricMean(values: number[]): number {
  return Math.exp(sum(values.map(Math.log)) / values.length);
}

function variance(input: ScoreInput): number {
  if (input.variance_terms) return sum(Object.values(input.variance_terms));
  const { variances: v, stage } = input;
  const events = input.events.map((e) => disutility(e, stage) ** 2 * v.p_event + e.p_event ** 2 * v.disutility);
  return input.benefit ** 2 * v.p_success + input.p_success ** 2 * v.benefit + sum(events) + v.review_cost + v.scenario;
}

export function score(input: ScoreInput): Scores {
  const loss = sum(input.events.map((event) => event.p_event * disutility(event, input.stage)));
  const utility = input.p_success * input.benefit - loss - input.review_cost;
  const deviation = Math.sqrt(variance(input));
  return {
    expected_loss: loss,
    expected_utility: utility,
    utility_sd: deviation,
    rau: utility - Z_90 * deviation,
    benefit: input.benefit,
    confidence: geometricMean(Object.values(input.confidence_factors)),
  };
}
