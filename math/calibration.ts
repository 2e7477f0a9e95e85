import { sum } from './sum.ts';

/** A chance that was given to an event, and whether the event then happened. */
export interface Forecast {
  chance: number;
  happened: boolean;
}

/** The forecasts with a chance in [from, to): their mean chance, and how often the event happened. */
export interface Bin {
  from: number;
  to: number;
  rows: number;
  predicted: number;
  observed: number;
}

/** Most edits are safe, so the bins are narrow near 0. */
const EDGES = [0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1];
/** Keeps one confident miss from making the log loss infinite. */
const LEAST_CHANCE = 1e-6;

const mean = (values: number[]): number => sum(values) / values.length;

export const brier = (forecasts: Forecast[]): number =>
  mean(forecasts.map(({ chance, happened }) => (chance - Number(happened)) ** 2));

export const logLoss = (forecasts: Forecast[]): number =>
  mean(forecasts.map(({ chance, happened }) => -Math.log(Math.max(LEAST_CHANCE, happened ? chance : 1 - chance))));

/** The bins that have a forecast. */
export function bins(forecasts: Forecast[]): Bin[] {
  return EDGES.slice(1).flatMap((to, index) => {
    const from = EDGES[index] ?? 0;
    const own = forecasts.filter(({ chance }) => chance >= from && (chance < to || to === 1));
    if (own.length === 0) return [];
    const predicted = mean(own.map(({ chance }) => chance));
    return { from, to, rows: own.length, predicted, observed: mean(own.map(({ happened }) => Number(happened))) };
  });
}

/**
 * `auc` is the chance that an event outranks a non-event, with a tie as half. `z` is how many standard deviations that lies
 * above what shuffled labels give (Mann-Whitney, with ties). Null unless both kinds occur.
 */
export function ranking(forecasts: Forecast[]): { auc: number; z: number } | null {
  const total = forecasts.length;
  const events = forecasts.filter(({ happened }) => happened).length;
  const pairs = events * (total - events);
  if (pairs === 0) return null;
  const sorted = forecasts.toSorted((a, b) => a.chance - b.chance);
  let [excess, spread] = [0, 0];
  for (let start = 0, end = 0; start < total; start = end) {
    let tiedEvents = 0;
    for (; end < total && sorted[end]?.chance === sorted[start]?.chance; end++)
      tiedEvents += Number(sorted[end]?.happened);
    const aboveMiddle = (start + end - total) / 2;
    excess += tiedEvents * aboveMiddle;
    spread += (end - start) * aboveMiddle ** 2;
  }
  const deviation = Math.sqrt((pairs * spread) / (total * (total - 1)));
  return { auc: 0.5 + excess / pairs, z: deviation === 0 ? 0 : excess / deviation };
}

/** How many events the chances add up to, and how many there were. */
export interface Tally {
  rows: number;
  expected: number;
  happened: number;
  /** `low` and `high`: the chances are too low or too high. `right`: there are enough rows, and luck explains the gap. */
  chances: 'low' | 'high' | 'right' | 'unknown';
}

/** The usual least count at which a sum of coin flips is taken to be normal. */
const LEAST_EVENTS = 5;
const Z_95 = 1.96;

export function tally(forecasts: Forecast[]): Tally {
  const expected = sum(forecasts.map(({ chance }) => chance));
  const variance = sum(forecasts.map(({ chance }) => chance * (1 - chance)));
  const happened = forecasts.filter((forecast) => forecast.happened).length;
  const counts = { rows: forecasts.length, expected, happened };
  // Half an event is taken off the gap, since a count is a whole number.
  if (Math.max(expected, happened) >= LEAST_EVENTS && Math.abs(happened - expected) - 0.5 > Z_95 * Math.sqrt(variance))
    return { ...counts, chances: happened > expected ? 'low' : 'high' };
  return { ...counts, chances: variance >= LEAST_EVENTS ? 'right' : 'unknown' };
}
