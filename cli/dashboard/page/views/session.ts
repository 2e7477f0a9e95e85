import type { SessionDetail } from '../../../../gate/flows/views/session.ts';
import type { Action } from '../../../../gate/judge/transcript/actions.ts';
import { SEVERITIES, SURFACES } from '../../../../gate/parse/shell/core/rules.ts';
import { askServer } from '../common/ask.ts';
import { type Child, h } from '../common/dom.ts';
import { hostTitles } from '../common/hosts.ts';
import { here, mapLink } from '../common/links.ts';
import {
  badge,
  choices,
  churnBadge,
  command,
  counted,
  figure,
  heading,
  more,
  none,
  number,
  panel,
  when,
} from '../common/parts.ts';
import type { PageView } from '../common/view.ts';
import { outcomeBadge, timeline } from './timeline.ts';

const MAX_LISTED = 100;
const LEVELS = ['BLOCK', 'WARN', 'NOTE'];
const KINDS = ['write', 'command', 'hold', 'approval', 'checkpoint'];
const TIERS: Record<string, string> = {
  CONTAINED: 'everything is reversible',
  MODERATE: 'something is hard to reverse',
  WIDE: 'something is irreversible',
  CRITICAL: 'irreversible and critical',
};

function rows<T>(items: T[], row: (item: T) => Child): Child {
  const rest = items.length - MAX_LISTED;
  return [
    h(
      'ul.rows',
      items.slice(0, MAX_LISTED).map((item) => h('li', row(item))),
    ),
    rest > 0 && h('p.more', `and ${number(rest)} more`),
  ];
}

const irreversibleRow = (action: Action): Child => [
  badge(action.severity),
  h(
    'div.grow',
    h('span.mono.clamp', action.command ?? action.target),
    h(
      'p.quiet',
      [action.rule, action.detail, action.line && `call #${action.event_index}`].filter(Boolean).join(' · '),
    ),
  ),
  outcomeBadge(action),
];

function figures(detail: SessionDetail): HTMLElement {
  const { tier, verdict, findings, writes, commands, holds } = detail;
  return h(
    'dl.figures',
    figure('Tier', tier ? badge(tier) : '–', tier ? TIERS[tier] : 'no report yet'),
    figure('Scope', verdict ? badge(verdict) : '–', verdict && counted(findings.length, 'finding')),
    detail.churn && figure('Files', number(detail.churn.files), churnBadge(detail.churn)),
    figure('Writes', number(writes)),
    figure('Commands', number(commands)),
    figure('Holds', number(holds)),
  );
}

function side({ findings, files, from }: SessionDetail): Child {
  const ordered = findings.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
  return [
    panel(
      'Findings',
      from === 'stop' && 'at its last Stop',
      ordered.length === 0
        ? none(from ? 'Nothing needs a look.' : 'They come with the report, when the turn ends.')
        : rows(ordered, ({ level, kind, text }) => h('div.grow', badge(kind, level), h('p', text))),
    ),
    files.length > 0 &&
      panel(
        'Files',
        number(files.length),
        rows(files, (file) => [
          h('span.grow.mono', file.path),
          file.change !== 'modified' && h('span.quiet', file.change),
          churnBadge(file),
        ]),
      ),
  ];
}

const options = (values: readonly string[], text = (value: string) => value): [string | null, string][] => [
  [null, 'all'],
  ...values.map((value): [string, string] => [value, text(value)]),
];

export const session: PageView = async ({ id: which, params }) => {
  const [detail, titles] = await Promise.all([
    askServer('session', { ...Object.fromEntries(params), id: which }),
    hostTitles(),
  ]);
  const { id, prompt, irreversible, moments, matching, total, from, problem } = detail;
  const title = `Session ${id.slice(0, 8)}`;
  const clear = h('a', { href: here({ surface: null, severity: null, kind: null }) }, 'Show everything');
  return {
    title,
    behind: detail.behind,
    body: [
      heading(
        prompt ?? title,
        [
          titles.get(detail.host) ?? detail.host,
          ' · ',
          h('span.mono', id),
          ' · ',
          when(detail.started),
          ' to ',
          when(detail.last_active, detail.started),
        ],
        [
          command(`gate report ${id.slice(0, 13)}`),
          h('a.button', { href: mapLink({ session: id }) }, 'Show on the code map'),
        ],
      ),
      problem && h('p.notice', `The report could not be made: ${problem}`),
      figures(detail),
      irreversible.length > 0 &&
        panel('Irreversible', 'No rewind takes these back', rows(irreversible, irreversibleRow)),
      h(
        'div.split',
        h('div.side', side(detail)),
        panel(
          'Timeline',
          [
            matching < total && `${number(matching)} of ${number(total)}, `,
            'latest first',
            from !== 'report' && ', from the ledger alone',
          ],
          h(
            'div.filters',
            choices(
              'Kind',
              'kind',
              options(KINDS, (kind) => `${kind}s`),
            ),
            choices('Surface', 'surface', options(SURFACES)),
            choices(
              'Severity',
              'severity',
              options(SEVERITIES.slice(1), (name) => (name === 'critical' ? name : `${name}+`)),
            ),
          ),
          moments.length > 0 ? timeline(moments) : h('p.none', 'Nothing in this session matches. ', clear),
          more(moments.length, matching, 200),
        ),
      ),
    ],
  };
};
