import { listed, shortSession } from '../../../../gate/base/text/printable.ts';
import type { AssessmentRow } from '../../../../gate/flows/views/assessments.ts';
import { askServer } from '../common/ask.ts';
import { type Child, h } from '../common/dom.ts';
import { assessmentLink, sessionLink } from '../common/links.ts';
import {
  badge,
  choices,
  counted,
  decisionBadge,
  empty,
  fixed,
  heading,
  more,
  stateBadge,
  table,
  when,
} from '../common/parts.ts';
import type { PageView } from '../common/view.ts';

const cells = (row: AssessmentRow): Child[] => [
  [
    h('a.mono', { href: assessmentLink(row.id, row.at), 'data-row': true }, listed(row.paths) || 'no change'),
    row.breaks > 0 && [' ', badge(`breaks ${counted(row.breaks, 'use')}`, 'broken')],
  ],
  h('span.chips', decisionBadge(row, row.state), stateBadge(row.state)),
  h('span.mono.quiet', row.rule),
  row.session
    ? h('a.mono.quiet', { href: sessionLink(row.session) }, shortSession(row.session))
    : h('span.quiet', 'terminal'),
  fixed(row.scores.expected_loss),
  fixed(row.scores.rau),
  when(row.at),
];

export const assessments: PageView = async ({ params }) => {
  const { rows, total } = await askServer('assessments', params);
  const columns = ['Files', 'Decision', 'Rule', 'Session', '#Loss', '#RAU', '#When'];
  const nothing = params.has('held')
    ? empty('Nothing has been held', 'Every write so far went through. Choose "all" to see them.')
    : empty(
        'No assessments yet',
        'gate assesses each write that an agent makes. To try one yourself, run `gate assess change.diff`.',
      );
  return {
    title: 'Assessments',
    body: [
      heading(
        'Assessments',
        total > 0 && `${counted(total, 'assessment')}, the latest first`,
        choices('Show', 'held', [
          [null, 'all'],
          ['1', 'held'],
        ]),
      ),
      total > 0
        ? h(
            'section.panel',
            table(
              'assessments',
              columns,
              rows.map((row) => ({ key: `${row.id} ${row.at}`, cells: cells(row) })),
            ),
            more(rows.length, total, 100),
          )
        : nothing,
    ],
  };
};
