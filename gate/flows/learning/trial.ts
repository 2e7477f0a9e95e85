import {
  type Bin,
  bins,
  brier,
  type Forecast,
  logLoss,
  ranking,
  type Tally,
  tally,
} from '../../../math/calibration.ts';
import { count } from '../../base/text/printable.ts';
import { chanceOf, estimate } from '../../judge/decision/estimate.ts';
import type { ChanceName, FittedFacts } from '../../record/model/learned.ts';
import type { TrainingRow } from './rows.ts';

const LEAST_ROWS = 100;
const LEAST_HELD_OUT = 30;
/** An event that was given less is missed. At about this chance, rule 5 begins to hold a break at C3. */
const FORESEEN = 0.5;
/** Shuffled labels rank this well once in 200 times. */
const LEAST_Z = 2.58;

export interface Figures {
  brier: number;
  log_loss: number;
  /** Null unless some rows had the event and some did not. */
  auc: number | null;
  missed: number;
  bins: Bin[];
}

/** The priors, the shadow and the promoted facts on the same rows, which are later than any in either fit. */
export interface Trial {
  target: ChanceName;
  rows: number;
  events: number;
  held_out: number;
  held_out_events: number;
  /** Null where there are no such facts, or no held-out rows. */
  priors: Figures | null;
  shadow: Figures | null;
  promoted: Figures | null;
  /** The chances in force against what happened, on the rows that their fit did not see. */
  tally: Tally;
  /** That, in one sentence. */
  summary: string;
  /** Why the shadow cannot be promoted. Null if it can. */
  refusal: string | null;
}

const EVENTS: Record<ChanceName, string> = {
  dependency_break: 'break',
  test_regression: 'test regression',
  failure: 'failure',
};
const READINGS: Record<Tally['chances'], string> = {
  low: 'enough to tell that its chances are too low',
  high: 'enough to tell that its chances are too high',
  right: 'enough to tell, and no further apart than luck explains',
  unknown: 'too few to tell whether its chances are right',
};

function summaryOf(target: ChanceName, { rows, expected, happened, chances }: Tally): string {
  if (rows === 0) return `No change has a known outcome yet that could test gate's chance of a ${EVENTS[target]}.`;
  const foreseen = count(Number(expected.toFixed(expected < 0.095 ? 2 : 1)), EVENTS[target]);
  return `In ${count(rows, 'change')} with a known outcome, gate expected ${foreseen} and ${happened} happened: ${READINGS[chances]}.`;
}

const eventsIn = (rows: { happened: boolean }[]): number => rows.filter(({ happened }) => happened).length;

const figuresOf = (forecasts: Forecast[]): Figures => ({
  brier: brier(forecasts),
  log_loss: logLoss(forecasts),
  auc: ranking(forecasts)?.auc ?? null,
  missed: eventsIn(forecasts.filter(({ chance }) => chance < FORESEEN)),
  bins: bins(forecasts),
});

function noBetter(ours: Figures, theirs: Figures, whose: string): string | null {
  const worse = (['brier', 'log_loss'] as const).find((figure) => ours[figure] >= theirs[figure]);
  if (!worse) return null;
  const name = worse === 'brier' ? 'Brier score' : 'log loss';
  return `its held-out ${name} of ${ours[worse].toFixed(4)} is no better than ${theirs[worse].toFixed(4)} for ${whose}`;
}

/** Labels that are noise also beat confident priors, by dragging every chance towards their average. This tells them apart. */
function mereNoise(forecasts: Forecast[], earlier: TrainingRow[]): string | null {
  const chance = (eventsIn(earlier) + 0.5) / (earlier.length + 1);
  const flat = figuresOf(forecasts.map(({ happened }) => ({ chance, happened })));
  const ranked = ranking(forecasts);
  if (!ranked) return 'the held-out rows all have the same outcome, so they cannot test it';
  if (ranked.z < LEAST_Z) return `shuffled labels could give its held-out AUC of ${ranked.auc.toFixed(2)}`;
  return noBetter(figuresOf(forecasts), flat, 'one flat rate');
}

export function tryRates(target: ChanceName, rows: TrainingRow[], shadow?: FittedFacts, promoted?: FittedFacts): Trial {
  const through = Math.max(...[shadow, promoted].map((fitted) => fitted?.through ?? Number.NEGATIVE_INFINITY));
  const heldOut = rows.filter(({ at }) => at > through);
  const forecast = (fitted?: FittedFacts, tried = heldOut): Forecast[] =>
    tried.map(({ files, happened }) => ({
      chance: chanceOf(estimate(target, files, fitted?.facts ?? [])),
      happened,
    }));
  const measure = (fitted?: FittedFacts): Figures | null => (heldOut.length > 0 ? figuresOf(forecast(fitted)) : null);
  const [priors, ours, current] = [measure(), shadow ? measure(shadow) : null, promoted ? measure(promoted) : null];

  function refusal(): string | null {
    if (rows.length < LEAST_ROWS) return `it has ${count(rows.length, 'row')}, and needs ${LEAST_ROWS}`;
    if (!shadow) return 'nothing is fitted in shadow; `gate learn` does that';
    if (JSON.stringify(shadow) === JSON.stringify(promoted)) return 'the shadow is already promoted';
    if (!ours || !priors || heldOut.length < LEAST_HELD_OUT)
      return `it has ${count(heldOut.length, 'row')} later than the fit, and needs ${LEAST_HELD_OUT}`;
    const rivals: [Figures, string][] = [[priors, 'the priors']];
    if (current) rivals.push([current, 'the promoted facts']);
    for (const [theirs, whose] of rivals) {
      const behind = noBetter(ours, theirs, whose);
      if (behind) return behind;
      if (ours.missed > theirs.missed)
        return `it misses ${count(ours.missed, 'held-out event')}, against ${theirs.missed} for ${whose}`;
    }
    return mereNoise(
      forecast(shadow),
      rows.filter(({ at }) => at <= through),
    );
  }

  const unseen = rows.filter(({ at }) => at > (promoted?.through ?? Number.NEGATIVE_INFINITY));
  const inForce = tally(forecast(promoted, unseen));
  return {
    target,
    rows: rows.length,
    events: eventsIn(rows),
    held_out: heldOut.length,
    held_out_events: eventsIn(heldOut),
    priors,
    shadow: ours,
    promoted: current,
    tally: inForce,
    summary: summaryOf(target, inForce),
    refusal: refusal(),
  };
}
