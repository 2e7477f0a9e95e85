import { count } from '../../gate/base/text/printable.ts';
import type { Scorecard } from '../../gate/flows/learning/scorecard.ts';
import type { Trial } from '../../gate/flows/learning/trial.ts';
import { columns, figureTable, percent, ratesOf, trialHeading, verdictLine } from '../common/learned.ts';

export function describeScorecard(card: Scorecard): string[] {
  const { assessments, hold_rate, ask_rate, candidates, landed, unknown, outcomes, promoted, targets } = card;
  const rates =
    assessments > 0 ? `: ${percent(hold_rate ?? 0)} held the agent, ${percent(ask_rate ?? 0)} asked the person` : '';
  const sources = Object.entries(outcomes).flatMap(([source, amount]) => (amount > 0 ? [`${source} ${amount}`] : []));
  return [
    `${count(assessments, 'assessment')}${rates}`,
    `${count(candidates, 'candidate')}: ${landed} landed, ${unknown} with no outcome`,
    `Outcomes: ${sources.join(', ') || "none yet. `gate learn --history 200` labels the repository's last commits."}`,
    `In force: ${promoted ? `promotion ${promoted.id}` : 'the priors'}`,
    ...targets.flatMap((trial) => [
      '',
      trialHeading(trial),
      ...(trial.rows > 0 ? [`  ${trial.summary}`, ...figureTable(trial), ...binTable(trial), verdictLine(trial)] : []),
    ]),
  ];
}

function binTable(trial: Trial): string[] {
  const rows = ratesOf(trial).flatMap(([name, { bins }]) =>
    bins.map(({ from, to, rows: seen, predicted, observed }, index) => [
      index === 0 ? name : '',
      `${Math.round(100 * from)}-${Math.round(100 * to)}%`,
      String(seen),
      percent(predicted),
      percent(observed),
    ]),
  );
  return rows.length > 0 ? columns([['bins', 'chance', 'rows', 'predicted', 'observed'], ...rows]) : [];
}
