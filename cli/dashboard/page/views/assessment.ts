import { listed, shortId, shortSession } from '../../../../gate/base/text/printable.ts';
import type { FileDiff } from '../../../../gate/flows/views/assessments.ts';
import type { AssessedFile, Assessment } from '../../../../gate/record/model/assessment.ts';
import { askServer } from '../common/ask.ts';
import { type Child, h } from '../common/dom.ts';
import { mapLink, sessionLink } from '../common/links.ts';
import {
  badge,
  churnBadge,
  counted,
  decisionBadge,
  heading,
  none,
  number,
  panel,
  stateBadge,
  when,
} from '../common/parts.ts';
import type { PageView } from '../common/view.ts';
import { candidateDiff } from './diff.ts';
import { scorePanels } from './scores.ts';
import { answers } from './waiting.ts';

const OPEN_FILES = 10;
const SHOWN_ROWS = 8;

function filePanel(file: AssessedFile, diff: FileDiff | undefined, index: number): HTMLElement {
  const { path, operation, criticality, kind, out_of_scope, fan_in, blast_radius: radius, symbols = [] } = file;
  const facts = [
    `${criticality} ${kind}`,
    symbols.length > 0 &&
      listed(
        symbols.map(({ name, change }) => `${name} ${change}`),
        6,
      ),
    fan_in && `fan-in ${number(fan_in)}`,
    fan_in && radius && `blast radius ${radius.complete ? '' : 'at least '}${counted(radius.files, 'file')}`,
  ];
  return h(
    'details.panel.file',
    { open: index < OPEN_FILES, 'data-key': path },
    h(
      'summary',
      { 'data-row': true },
      h('div.grow', h('span.mono', path), h('p.quiet', facts.filter(Boolean).join(' · '))),
      out_of_scope && badge('outside scope', 'WARN'),
      operation !== 'modify' && badge(operation),
      churnBadge(file),
    ),
    diff?.text === undefined ? none(diff?.missing ?? '') : candidateDiff(diff.text),
  );
}

function list(title: string, items: Child[], otherwise?: string): Child {
  if (items.length === 0) return otherwise && panel(title, '', none(otherwise));
  const rows = items.map((item) => h('li', item));
  const rest = rows.splice(SHOWN_ROWS);
  const folded = rest.length > 0 && h('details.rest', h('summary', `${number(rest.length)} more`), h('ul.rows', rest));
  return panel(title, number(items.length), h('ul.rows', rows), folded);
}

function evidence(assessment: Assessment): Child {
  const { breaks, missing_evidence, affected_tests, weakened_tests, public_api_breaks } = assessment;
  const place = (path: string, line: number, what: Child): Child =>
    h('div.grow', h('span.mono', `${path}:${line}`), h('p.quiet', what));
  return [
    list(
      'Broken uses',
      breaks.map(({ path, line, symbol, why, approximate }) => [
        place(path, line, [h('span.mono', symbol), why && `: ${why}`]),
        approximate && badge('matched by name'),
      ]),
      missing_evidence.length > 0 ? 'None was found, but evidence is missing.' : 'None was found.',
    ),
    list(
      'Missing evidence',
      missing_evidence.map((text) => h('span.grow', text)),
      'None is missing.',
    ),
    list(
      'Published API that breaks',
      public_api_breaks.map((text) => h('span.grow', text)),
    ),
    list(
      'Tests weakened',
      weakened_tests.map(({ path, line, what }) => place(path, line, what)),
    ),
    list(
      'Tests to run',
      affected_tests.map((path) => h('span.grow.mono', path)),
    ),
  ];
}

export const assessment: PageView = async ({ id: prefix, params }) => {
  const [detail, { pending }] = await Promise.all([
    askServer('assessment', { id: prefix, at: params.get('at') ?? '' }),
    askServer('pending').catch(() => ({ pending: [] })),
  ]);
  const { assessment: made, session, at, diffs, history } = detail;
  const id = shortId(made.id);
  const story = history.map((entry) => [
    h('span.quiet.when', when(entry.at)),
    h('span.kind', entry.type),
    h('span.grow', entry.text.replace(id, '').trim()),
  ]);
  return {
    title: `Assessment ${id}`,
    body: [
      heading(
        listed(made.files.map(({ path }) => path)) || 'No change',
        [
          'Candidate ',
          h('span.mono', id),
          ' · ',
          when(at),
          session && [' · ', h('a', { href: sessionLink(session) }, `session ${shortSession(session)}`)],
        ],
        h('a.button', { href: mapLink({ assessment: id, at: params.get('at') }) }, 'Show on the code map'),
      ),
      h(
        'section.panel.verdict',
        { 'aria-label': 'Decision' },
        decisionBadge(made, detail.state),
        stateBadge(detail.state),
        h('div.grow', h('p', made.reason), h('p.quiet', 'by the rule ', h('span.mono', made.rule))),
        pending.some((hold) => hold.id === made.id) && h('div.actions', answers(id)),
      ),
      h(
        'div.split',
        h(
          'div',
          made.files.map((file, index) => filePanel(file, diffs[index], index)),
          evidence(made),
          list('History', story),
        ),
        h('div.side', scorePanels(detail.inputs, made)),
      ),
    ],
  };
};
