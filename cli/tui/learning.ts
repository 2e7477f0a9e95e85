import { setImmediate } from 'node:timers/promises';
import { explainError } from '../../gate/base/errors/errors.ts';
import { calibration, experienceOf } from '../../gate/flows/views/calibration.ts';
import type { ViewSource } from '../../gate/flows/views/source.ts';
import { describeScorecard } from '../actions/scorecard.ts';
import { factTable } from '../common/learned.ts';
import { type Line, lines } from './lines.ts';

const STEP_BYTES = 2 ** 20;

/** A long ledger is read in steps, between which keys are answered. */
export async function learningLines(source: ViewSource, signal: AbortSignal): Promise<Line[]> {
  try {
    while (experienceOf(source).advance(STEP_BYTES)) await setImmediate(undefined, { signal });
    const card = calibration(source);
    const [name, facts] = card.promoted ? ['Promoted', card.promoted] : ['Shadow', card.shadow];
    const learned = Object.entries(facts?.rates ?? {}).flatMap(([target, rates]) =>
      rates.facts.length > 0 ? ['', `${name} facts about ${target}`, ...factTable(rates.facts)] : [],
    );
    const texts = [...describeScorecard(card), ...learned];
    return texts.flatMap((text, at) =>
      lines(text.replace('see --json', 'see `gate scorecard --json`'), texts[at - 1] === '' ? 'title' : 'plain'),
    );
  } catch (error) {
    return lines(explainError(error), 'bad');
  }
}
