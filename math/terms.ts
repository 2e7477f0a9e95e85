import { disutility, type EventName, type ScoreInput, score } from './score.ts';

/** The parts of a score. The events' `loss` adds up to `expected_loss`, and `gain - expected_loss - review_cost - margin` is `rau`. */
export interface Terms {
  /** `disutility` is as criticality raised it. */
  events: { event: EventName; p_event: number; disutility: number; loss: number }[];
  expected_loss: number;
  p_success: number;
  benefit: number;
  gain: number;
  review_cost: number;
  /** What uncertainty takes off the expected utility. */
  margin: number;
  rau: number;
}

export function termsOf(input: ScoreInput): Terms {
  const { p_success, benefit, review_cost, stage } = input;
  const { expected_loss, expected_utility, rau } = score(input);
  const events = input.events.map((risk) => {
    const cost = disutility(risk, stage);
    return { ...risk, disutility: cost, loss: risk.p_event * cost };
  });
  const margin = expected_utility - rau;
  return { events, expected_loss, p_success, benefit, gain: p_success * benefit, review_cost, margin, rau };
}
