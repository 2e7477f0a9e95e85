import { Experience } from '../learning/experience.ts';
import { type Scorecard, scorecardOf } from '../learning/scorecard.ts';
import type { Source } from './source.ts';

const kept = new WeakMap<Source, Experience>();

/** What `gate scorecard` says. The first call reads the whole ledger, and later ones only what is new. */
export function calibration(source: Source): Scorecard {
  const experience = kept.get(source) ?? new Experience(source.project.state);
  kept.set(source, experience);
  return scorecardOf(experience.update());
}
