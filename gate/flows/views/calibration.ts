import { Experience } from '../learning/experience.ts';
import { type Scorecard, scorecardOf } from '../learning/scorecard.ts';
import type { Source } from './source.ts';

const kept = new WeakMap<Source, Experience>();

/** What the ledger has taught so far. It is kept, so that each record is read once. */
export function experienceOf(source: Source): Experience {
  const experience = kept.get(source) ?? new Experience(source.project.state);
  kept.set(source, experience);
  return experience;
}

/** What `gate scorecard` says. */
export const calibration = (source: Source): Scorecard => scorecardOf(experienceOf(source).update());
