import { Experience } from '../learning/experience.ts';
import { type Scorecard, scorecardOf } from '../learning/scorecard.ts';
import type { ViewSource } from './source.ts';

const kept = new WeakMap<ViewSource, Experience>();

/** What the ledger has taught so far. It is kept, so that each record is read once. */
export function experienceOf(source: ViewSource): Experience {
  const experience = kept.get(source) ?? new Experience(source.project.state);
  kept.set(source, experience);
  return experience;
}

/** What `gate scorecard` says. */
export const calibration = (source: ViewSource): Scorecard => scorecardOf(experienceOf(source).update());
