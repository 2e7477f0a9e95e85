import { count, oneLine } from '../../gate/base/text/printable.ts';
import type { Figures, Trial } from '../../gate/flows/learning/trial.ts';
import { chanceOf } from '../../gate/judge/decision/estimate.ts';
import type { Fact, FactsUsed } from '../../gate/record/model/learned.ts';

const MOST_SHOWN = 8;

/** Rows of cells as lines, with the first column to the left and the others to the right. */
export function columns(rows: string[][]): string[] {
  const width = (index: number): number => Math.max(...rows.map((row) => row[index]?.length ?? 0));
  return rows.map((row) =>
    `  ${row.map((cell, index) => (index === 0 ? cell.padEnd(width(0)) : cell.padStart(width(index)))).join('  ')}`.trimEnd(),
  );
}

const factText = ({ scope, shift }: Pick<Fact, 'scope' | 'shift'>): string =>
  `${oneLine(scope)} x${Math.exp(shift).toFixed(2)}`;

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** The facts that move a chance the most. */
export function factTable(facts: Fact[]): string[] {
  const shown = facts.toSorted((a, b) => Math.abs(b.shift) - Math.abs(a.shift)).slice(0, MOST_SHOWN);
  const rows = shown.map(({ scope, shift, rows: seen, events, expected }) => [
    oneLine(scope, 60),
    String(seen),
    String(events),
    expected.toFixed(1),
    `x${Math.exp(shift).toFixed(2)}`,
  ]);
  const more = facts.length > shown.length ? [`  and ${facts.length - shown.length} more; see --json`] : [];
  return [...columns([['scope', 'rows', 'events', 'expected', 'odds'], ...rows]), ...more];
}

export const ratesOf = (trial: Trial): [string, Figures][] =>
  (['priors', 'shadow', 'promoted'] as const).flatMap((name): [string, Figures][] => {
    const figures = trial[name];
    return figures ? [[name, figures]] : [];
  });

export function trialHeading({ target, rows, events, held_out, held_out_events }: Trial): string {
  if (rows === 0) return `${target}: no rows yet`;
  return `${target}: ${count(rows, 'row')} with ${count(events, 'event')}; ${held_out} held out, with ${held_out_events}`;
}

export function figureTable(trial: Trial): string[] {
  const rows = ratesOf(trial).map(([name, { brier, log_loss, auc, missed }]) => [
    name,
    brier.toFixed(4),
    log_loss.toFixed(4),
    auc?.toFixed(2) ?? 'none',
    String(missed),
  ]);
  return rows.length > 0 ? columns([['held out', 'Brier', 'log loss', 'AUC', 'missed'], ...rows]) : [];
}

export const verdictLine = ({ refusal }: Trial): string =>
  refusal ? `  Not ready to promote: ${refusal}.` : '  Ready: `gate promote` puts the shadow in force.';

/** The promoted facts that an assessment used. */
export function learnedLines(used: FactsUsed | undefined): string[] {
  return (used?.adjustments ?? []).map((adjustment) => {
    const { input, without, facts } = adjustment;
    const chances = `${input} ${chanceOf(adjustment).toFixed(3)}, by the priors ${without.toFixed(3)}`;
    return `  learned (${used?.promotion}): ${chances}${facts.length > 0 ? `; odds for ${facts.map(factText).join(', ')}` : ''}`;
  });
}
