import type { Classifier } from './setting.ts';

const MAX_STEPS = 100_000;
/** Handling this much text costs about what walking one node does. */
const CHARACTERS_PER_STEP = 200;

/** A limit on what gate follows. The message says which, as the reason that the command is asked about. */
export class TooMuch extends RangeError {}

/**
 * Counts the work on a monorepo's packages apart from the rest, so that its size cannot make a command unreadable.
 * `done` holds what has been followed since the outermost such task began.
 */
export function spendApart(classifier: Classifier, action: (done: Set<string>) => void): void {
  const { steps, packages } = classifier;
  if (packages.done) {
    action(packages.done);
    return;
  }
  classifier.steps = packages.steps;
  packages.done = new Set();
  try {
    action(packages.done);
  } finally {
    packages.steps = classifier.steps;
    packages.done = undefined;
    classifier.steps = steps;
  }
}

/** Whether another package can be begun, with enough left to finish it. */
export const hasRoom = ({ steps, result }: Classifier): boolean =>
  steps < MAX_STEPS / 2 && result.effects.length < 2500;

/** Counts work, since loops, functions, variables and tasks can multiply a short text. */
export function spend(classifier: Classifier, steps: number, characters = 0): void {
  classifier.steps += steps + characters / CHARACTERS_PER_STEP;
  if (classifier.steps > MAX_STEPS) throw new TooMuch('it expands to more than 100,000 steps or 20 MB of text');
}
