import type { Classifier } from './setting.ts';

const MAX_STEPS = 100_000;
/** Handling this much text costs about what walking one node does. */
const CHARACTERS_PER_STEP = 200;

/** A limit on what gate follows. The message says which, as the reason that the command is asked about. */
export class TooMuch extends RangeError {}

/** Counts work, since loops, functions, variables and tasks can multiply a short text. */
export function spend(classifier: Classifier, steps: number, characters = 0): void {
  classifier.steps += steps + characters / CHARACTERS_PER_STEP;
  if (classifier.steps > MAX_STEPS) throw new TooMuch('it expands to more than 100,000 steps or 20 MB of text');
}
