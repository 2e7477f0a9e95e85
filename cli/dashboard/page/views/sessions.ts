import type { SessionRow } from '../../../../gate/flows/views/sessions.ts';
import { askServer } from '../common/ask.ts';
import { type Child, h } from '../common/dom.ts';
import { type HostTitles, hostTitles } from '../common/hosts.ts';
import { sessionLink } from '../common/links.ts';
import { badge, churnBadge, counted, empty, heading, more, scopeBadge, table, when } from '../common/parts.ts';
import type { PageView } from '../common/view.ts';
import { waitingPanel } from './waiting.ts';

/** Some hosts' ids begin with the time, so eight characters do not always tell two apart. */
function idWidth(rows: SessionRow[]): number {
  return [8, 13, 18].find((size) => new Set(rows.map(({ id }) => id.slice(0, size))).size === rows.length) ?? 36;
}

function findingKinds({ findings, from }: SessionRow): Child {
  const kinds = [...new Set(findings.map(({ kind }) => kind))];
  const chips = kinds.slice(0, 3).map((kind) => {
    const own = findings.filter((found) => found.kind === kind);
    const title = own
      .slice(0, 8)
      .map(({ text }) => text)
      .join('\n');
    return h('span.chip', { title, class: own[0]?.level }, kind, own.length > 1 && ` ×${own.length}`);
  });
  if (chips.length === 0) return h('span.quiet', from ? 'None' : 'No report yet');
  return h('span.chips', chips, kinds.length > 3 && h('span.quiet', `+${kinds.length - 3}`));
}

function cells(row: SessionRow, width: number, titles: HostTitles): Child[] {
  const { id, host, prompt, tier, verdict, writes, commands, holds } = row;
  const short = id.slice(0, width);
  return [
    [
      h('a.title', { href: sessionLink(id), 'data-row': true }, prompt ?? `Session ${short}`),
      h('p.quiet', titles.get(host) ?? host, prompt && [' · ', h('span.mono', short)]),
    ],
    tier ? badge(tier) : h('span.quiet', '–'),
    scopeBadge(row) || h('span.quiet', verdict ? 'no bounds' : '–'),
    findingKinds(row),
    [
      row.churn && h('p', counted(row.churn.files, 'file'), ' ', churnBadge(row.churn)),
      h(
        'p.quiet',
        Object.entries({ write: writes, command: commands, hold: holds })
          .flatMap(([noun, amount]) => (amount > 0 ? counted(amount, noun) : []))
          .join(', '),
      ),
    ],
    when(row.last_active),
  ];
}

export const sessions: PageView = async ({ params, again }) => {
  const [{ rows, total, behind }, { pending }, titles] = await Promise.all([
    askServer('sessions', { limit: params.get('limit') ?? '', ...(again && { replay: '1' }) }),
    // The list does not depend on the file of approvals, and is worth showing when that is damaged.
    askServer('pending').catch((error: Error) => ({ pending: error })),
    hostTitles(),
  ]);
  const width = idWidth(rows);
  const columns = ['Session', 'Tier', 'Scope', 'Findings', 'Work', '#Last active'];
  const list = table(
    'sessions',
    columns,
    rows.map((row) => ({ key: row.id, cells: cells(row, width, titles) })),
  );
  return {
    title: 'Sessions',
    behind,
    body: [
      heading('Sessions', total > 0 && `${counted(total, 'session')}, the most recently active first`),
      pending instanceof Error ? h('p.notice', pending.message) : waitingPanel(pending),
      total > 0
        ? h('section.panel', { 'data-key': 'list' }, list, more(rows.length, total, 50))
        : empty(
            'No sessions yet',
            `Run \`gate install\`, then start ${[...titles.values()].join(' or ')} in this repository. This page fills in as the agent works.`,
            'If it stays empty, `gate doctor` checks that the hook runs.',
          ),
    ],
  };
};
