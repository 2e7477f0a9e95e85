import { sum } from '../../../math/sum.ts';
import { readPromoted, readShadow } from '../../judge/decision/learned-facts.ts';
import { CHANCE_NAMES, type Learned } from '../../record/model/learned.ts';
import { type OutcomeSource, SOURCES } from '../../record/model/outcome.ts';
import type { Day, Experience } from './experience.ts';
import { readPastRows } from './past.ts';
import { rowsOf } from './rows.ts';
import { type Trial, tryRates } from './trial.ts';

export interface Scorecard {
  assessments: number;
  /** The shares of assessments that held the agent, and that went to the person. Null with no assessments. */
  hold_rate: number | null;
  ask_rate: number | null;
  days: Day[];
  candidates: number;
  landed: number;
  /** The candidates that no source has spoken of. */
  unknown: number;
  outcomes: Record<OutcomeSource, number>;
  targets: Trial[];
  shadow: Learned | null;
  promoted: Learned | null;
  damaged_lines: number;
}

/** How well gate's chances have matched what happened. It writes nothing. */
export function scorecardOf(experience: Experience): Scorecard {
  const { state, damaged } = experience;
  const [shadow, promoted] = [readShadow(state), readPromoted(state)];
  const [days, cases] = [[...experience.days.values()], [...experience.cases.values()]];
  const assessments = sum(days.map((day) => day.assessments));
  const rate = (what: 'held' | 'asked'): number | null =>
    assessments === 0 ? null : sum(days.map((day) => day[what])) / assessments;
  const outcomes = Object.fromEntries(SOURCES.map((source) => [source, 0])) as Record<OutcomeSource, number>;
  for (const found of cases) for (const { source } of found.outcomes) outcomes[source]++;
  outcomes.history = readPastRows(state).size;
  return {
    assessments,
    hold_rate: rate('held'),
    ask_rate: rate('asked'),
    days,
    candidates: cases.length,
    landed: cases.filter(({ landed }) => landed).length,
    unknown: cases.filter((found) => found.outcomes.length === 0).length,
    outcomes,
    targets: CHANCE_NAMES.map((target) =>
      tryRates(target, rowsOf(target, experience), shadow?.rates[target], promoted?.rates[target]),
    ),
    shadow,
    promoted,
    damaged_lines: damaged,
  };
}
