import { fitShifts, type Observation } from '../../../math/shrink.ts';
import { sum } from '../../../math/sum.ts';
import { writeDocument } from '../../base/state/document.ts';
import { sha256 } from '../../base/state/hash.ts';
import { shortId } from '../../base/text/printable.ts';
import { priorOf } from '../../judge/decision/chances.ts';
import { scopesOf } from '../../judge/decision/estimate.ts';
import { LEARNED, SHADOW } from '../../judge/decision/learned-facts.ts';
import {
  CHANCE_NAMES,
  type ChanceName,
  type Fact,
  type FittedFacts,
  type Learned,
  type Rates,
} from '../../record/model/learned.ts';
import type { Experience } from './experience.ts';
import { rowsOf, type TrainingRow } from './rows.ts';

/** The share of the rows, the latest, that is kept out of the fit to test it. */
const HELD_OUT = 0.3;
/** A row counts half as much as one that is this many rows newer. */
const HALF_LIFE = 200;
/** Older rows weigh less than a thousandth, and are not worth the time. */
const MOST_ROWS = 10 * HALF_LIFE;
/** The deviation, in log-odds, by which a scope is expected to differ from the priors. */
const SPREAD = 0.5;
/** The hook reads every fact, so their number is capped. */
export const MOST_FACTS = 64;

const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;

function observe(target: ChanceName, { files, happened }: TrainingRow, age: number): Observation {
  const riskiest = files.reduce((most, file) => (priorOf(target, file) > priorOf(target, most) ? file : most));
  return { prior: priorOf(target, riskiest), scopes: scopesOf(riskiest), happened, weight: 0.5 ** (age / HALF_LIFE) };
}

/** Keeps the scopes with the most evidence. */
function commonest(observations: Observation[]): Observation[] {
  const weights = new Map<string, number>();
  for (const { scopes, weight } of observations)
    for (const scope of scopes) weights.set(scope, (weights.get(scope) ?? 0) + weight);
  const kept = new Map([...weights].sort((a, b) => b[1] - a[1]).slice(0, MOST_FACTS));
  return observations.map((one) => ({ ...one, scopes: one.scopes.filter((scope) => kept.has(scope)) }));
}

/** Fits the earlier rows. Those of one commit have one time, so they fall on one side of the split. */
export function fitRows(target: ChanceName, rows: TrainingRow[]): FittedFacts | undefined {
  const boundary = rows[Math.floor(rows.length * (1 - HELD_OUT))]?.at ?? 0;
  const fitted = rows.filter(({ at }) => at < boundary).slice(-MOST_ROWS);
  const last = fitted.at(-1);
  if (!last) return undefined;
  const observations = commonest(fitted.map((row, index) => observe(target, row, fitted.length - 1 - index)));
  const facts = [...fitShifts(observations, SPREAD)].map(([scope, shift]): Fact => {
    const own = observations.filter(({ scopes }) => scopes.includes(scope));
    const events = own.filter(({ happened }) => happened).length;
    return {
      scope,
      shift: rounded(shift),
      rows: own.length,
      events,
      expected: rounded(sum(own.map(({ prior }) => prior))),
    };
  });
  return { through: last.at, facts: facts.sort((a, b) => b.rows - a.rows) };
}

export const named = (rates: Rates): Learned => ({
  id: shortId(sha256(JSON.stringify(rates))),
  at: new Date().toISOString(),
  rates,
});

/** Fits every target afresh, in shadow. */
export function learn(experience: Experience): Learned {
  const shadow = named(
    Object.fromEntries(CHANCE_NAMES.map((target) => [target, fitRows(target, rowsOf(target, experience))])),
  );
  writeDocument(experience.state, SHADOW, LEARNED, shadow);
  return shadow;
}
