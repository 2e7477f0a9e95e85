import { listed, shortId, shortSession } from '../../../../gate/base/text/printable.ts';
import type { Pending } from '../../../../gate/flows/apply/pending.ts';
import { holdName } from '../../../../gate/record/model/hold-words.ts';
import { type Child, h } from '../common/dom.ts';
import { assessmentLink, sessionLink } from '../common/links.ts';
import { badge, command, panel, prose, when } from '../common/parts.ts';

export const answers = (id: string): Child => ['approve', 'reject'].map((verb) => command('gate', verb, shortId(id)));

function what({ id, kind, decision, paths, command: text }: Pending): Child {
  if (kind === 'write' && decision !== 'unassessed')
    return h('a.mono', { href: assessmentLink(id), 'data-row': true }, listed(paths));
  return h('span.mono.clamp', { tabindex: -1, 'data-row': true }, text === undefined ? listed(paths) : `$ ${text}`);
}

function origin({ session, at, worktree }: Pending): Child {
  const parts = [
    session ? h('a', { href: sessionLink(session) }, `session ${shortSession(session)}`) : at && 'from the terminal',
    at && when(at),
    worktree && `worktree ${worktree}`,
  ].filter(Boolean);
  return h(
    'p.quiet.origin',
    parts.map((part, index) => [index > 0 && ' · ', part]),
  );
}

export function waitingPanel(pending: Pending[]): Child {
  const rows = pending
    .toReversed()
    .map((hold) =>
      h(
        'li',
        { 'data-key': `${hold.worktree} ${hold.id}` },
        badge(holdName(hold.decision), 'waiting'),
        h('div.grow', what(hold), h('p.quiet', hold.reason), origin(hold)),
        h('div.actions', answers(hold.id)),
      ),
    );
  const rest = rows.splice(3);
  return (
    rows.length > 0 &&
    panel(
      'Waiting for you',
      prose('Answer in a terminal, or in `gate tui`'),
      h('ul.rows', rows),
      rest.length > 0 && h('details.rest', h('summary', `${rest.length} more`), h('ul.rows', rest)),
    )
  );
}
