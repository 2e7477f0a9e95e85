import { shortSession } from '../../../../gate/base/text/printable.ts';
import type { SessionDetail } from '../../../../gate/flows/views/session.ts';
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
  figure,
  heading,
  more,
  none,
  number,
  panel,
  scopeBadge,
  when,
} from '../common/parts.ts';
import type { PageView } from '../common/view.ts';
import { filesPanel, turnsPanel } from './changes.ts';
import { timeline } from './timeline.ts';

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

const irreversibleRow = ({
  severity,
  text,
  rule,
  notes,
  line,
  event_index,
}: SessionDetail['irreversible'][number]): Child => [
  badge(severity),
  h(
    'div.grow',
    h('span.mono.clamp', text),
    h('p.quiet', [rule, ...notes, line && `call #${event_index}`].filter(Boolean).join(' · ')),
  ),
];

function figures(detail: SessionDetail): HTMLElement {
  const { tier, bounded, checks, writes, commands, holds } = detail;
  const isRoutine = tier === 'WIDE' && detail.irreversible.length === 0 && detail.shared.length > 0;
  const why = isRoutine ? 'work was shared' : TIERS[tier ?? ''];
  const scope = scopeBadge(detail);
  const checked = checks.map(({ text, state, command: title }) =>
    h('span', { title }, badge(text, state === 'passed' || state === 'failed' ? state : 'WARN')),
  );
  return h(
    'dl.figures',
    figure('Tier', tier ? badge(tier) : '–', tier ? why : 'no report yet'),
    scope && figure(bounded ? 'Scope' : 'Verdict', scope),
    detail.churn && figure('Files', number(detail.churn.files), churnBadge(detail.churn)),
    checks.length > 0 && figure('Checks', h('span.chips', checked), 'since the last change of source'),
    figure('Writes', number(writes)),
    figure('Commands', number(commands)),
    figure('Holds', number(holds)),
  );
}

function remarks({ unfinished, shared, not_checked }: SessionDetail): Child {
  const parts = Object.entries({
    Unfinished: unfinished,
    Shared: shared.length > 0 ? [shared.join(', ')] : [],
    'Not checked': not_checked,
  })
    .filter(([, texts]) => texts.length > 0)
    .map(([name, texts]) =>
      h(
        'div',
        h('dt', `${name}:`),
        texts.slice(0, MAX_LISTED).map((text) => h('dd', text)),
      ),
    );
  return parts.length > 0 && h('dl.panel.remarks', parts);
}

function needsLook({ needs_look, from }: SessionDetail): Child {
  const ordered = needs_look.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
  return panel(
    'Needs a look',
    from === 'stop' && 'at its last Stop',
    ordered.length === 0
      ? none(from ? 'No findings.' : 'Findings come with the report, when the turn ends.')
      : rows(ordered, ({ level, kind, text }) => h('div.grow', badge(kind, level), h('p', text))),
  );
}

const options = (values: readonly string[], text = (value: string) => value): [string | null, string][] => [
  [null, 'all'],
  ...values.map((value): [string, string] => [value, text(value)]),
];

export const session: PageView = async ({ id: which, params }) => {
  const [detail, titles] = await Promise.all([
    askServer('session', new URLSearchParams([['id', which], ...params])),
    hostTitles(),
  ]);
  const { id, prompt, irreversible, moments, matching, total, from, problem } = detail;
  const title = `Session ${shortSession(id)}`;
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
          command('gate', 'report', id.slice(0, 13)),
          h('a.button', { href: mapLink({ session: id }) }, 'Show on the code map'),
        ],
      ),
      problem && h('p.notice', `The report could not be made: ${problem}`),
      figures(detail),
      irreversible.length > 0 &&
        panel('Irreversible', 'No rewind takes these back', rows(irreversible, irreversibleRow)),
      remarks(detail),
      h(
        'div.split',
        h('div.side', needsLook(detail), turnsPanel(detail.changes, params)),
        h(
          'div',
          filesPanel(detail.changes, params),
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
      ),
    ],
  };
};
