import type { Scorecard } from '../../../../gate/flows/learning/scorecard.ts';
import type { Trial } from '../../../../gate/flows/learning/trial.ts';
import { askServer } from '../common/ask.ts';
import { type Child, h } from '../common/dom.ts';
import {
  badge,
  choices,
  counted,
  empty,
  figure,
  fixed,
  heading,
  none,
  number,
  panel,
  percent,
  prose,
  table,
} from '../common/parts.ts';
import type { PageView } from '../common/view.ts';
import { ratesPlot, reliabilityPlot } from './plots.ts';

const NAMES = { dependency_break: 'broken uses', test_regression: 'test regressions', failure: 'failures' };
const NO_ROWS =
  'No outcome of this kind is known yet. They come from test runs, compiler checks and rewinds, from `gate outcome ID`, and from past commits with `gate learn --history 200`.';

function reliability(trial: Trial): HTMLElement {
  const sets = (['priors', 'shadow', 'promoted'] as const).flatMap((name) => {
    const figures = trial[name];
    const isRepeat = name === 'shadow' && JSON.stringify(figures) === JSON.stringify(trial.promoted);
    return figures && !isRepeat ? [{ name, ...figures }] : [];
  });
  const scores = sets.map(({ name, brier, log_loss, auc, missed }) => ({
    key: name,
    cells: [name, fixed(brier, 3), fixed(log_loss, 3), auc === null ? '–' : fixed(auc), number(missed)],
  }));
  return panel(
    'Reliability',
    sets.length > 0 && `${counted(trial.held_out, 'row')} that no fit saw; the diagonal is perfect`,
    sets.length > 0
      ? [
          reliabilityPlot(sets.map(({ name, bins }) => [name, bins])),
          table('plain', ['Chances from', '#Brier', '#Log loss', '#AUC', '#Missed'], scores),
        ]
      : none(trial.rows > 0 ? 'Every known outcome went into the fit. The plot comes with the next ones.' : NO_ROWS),
  );
}

function rates({ days }: Scorecard): HTMLElement {
  const latest = days
    .slice(-3)
    .reverse()
    .map(({ day, assessments, held, asked }) => ({
      key: day,
      cells: [day, number(assessments), number(held), number(asked)],
    }));
  return panel(
    'Hold and ask rates',
    'by day',
    days.length > 0
      ? [ratesPlot(days), table('plain', ['Latest days', '#Assessments', '#Held', '#Asked'], latest)]
      : none('They come with the first write that an agent makes here.'),
  );
}

function facts({ shadow, promoted }: Scorecard, { target, refusal }: Trial): Child {
  const [inForce = [], inShadow = []] = [promoted, shadow].map((learned) => learned?.rates[target]?.facts);
  const isSame = JSON.stringify(inForce) === JSON.stringify(inShadow);
  const rows = [
    ...inForce.map((fact) => ({ ...fact, state: 'in force' })),
    ...(isSame ? [] : inShadow).map((fact) => ({ ...fact, state: 'shadow' })),
  ];
  const next = refusal === null ? 'Ready: `gate promote` puts the shadow in force' : `Not promoted: ${refusal}`;
  return panel(
    'Learned facts',
    inShadow.length > 0 && !isSame && prose(next),
    rows.length === 0
      ? none(
          'Nothing has been learned about this. `gate learn` fits rates to the known outcomes, in shadow, where they change no score.',
        )
      : table(
          'facts',
          ['Where', 'State', '#Odds', '#Rows', '#Happened', '#Priors expected'],
          rows.map(({ scope, state, shift, rows: seen, events, expected }) => ({
            key: `${state} ${scope}`,
            cells: [
              h('span.mono', scope),
              badge(state, state === 'shadow' ? state : 'PASS'),
              `×${fixed(Math.exp(shift))}`,
              number(seen),
              number(events),
              fixed(expected, 1),
            ],
          })),
        ),
  );
}

export const calibration: PageView = async ({ params }) => {
  const card = await askServer('calibration');
  const { assessments, hold_rate, ask_rate, targets, candidates, unknown } = card;
  const trial = targets.find(({ target }) => target === params.get('target')) ?? targets[0];
  const title = 'Calibration';
  const about = "How well gate's chances match what happened";
  if (!trial || (assessments === 0 && targets.every(({ rows }) => rows === 0))) {
    const advice = 'This fills in as agents work. To start from your past commits, run `gate learn --history 200`.';
    return { title, body: [heading(title, about), empty('Nothing to measure yet', advice)] };
  }
  const options = targets.map(({ target }, index): [string | null, string] => [
    index > 0 ? target : null,
    NAMES[target],
  ]);
  return {
    title,
    body: [
      heading(title, about, choices('Chance of', 'target', options)),
      h('section.panel.verdict', { 'aria-label': 'Summary' }, h('p.lead', trial.summary)),
      h(
        'dl.figures',
        figure('Assessments', number(assessments)),
        figure('Held', hold_rate === null ? '–' : percent(hold_rate), 'sent back to the agent'),
        figure('Asked', ask_rate === null ? '–' : percent(ask_rate), 'went to you'),
        figure('With an outcome', number(candidates - unknown), `of ${counted(candidates, 'candidate')}`),
        figure('Labelled rows', number(trial.rows), `${number(trial.events)} with ${NAMES[trial.target]}`),
      ),
      h('div.pair', reliability(trial), rates(card)),
      facts(card, trial),
    ],
  };
};
