import { listed, shortId } from '../../../../gate/base/text/printable.ts';
import type { TimelineItem } from '../../../../gate/flows/views/timeline.ts';
import type { Action } from '../../../../gate/judge/transcript/actions.ts';
import { plainReason } from '../../../../gate/record/model/hold-words.ts';
import { type Child, h } from '../common/dom.ts';
import { assessmentLink } from '../common/links.ts';
import { badge, clock, command, counted, dateOf, decisionBadge } from '../common/parts.ts';
import { turnLink } from './changes.ts';

const MAX_EFFECTS = 4;
const MAX_OPENED = 30;
const MAX_LINKED_FILES = 10;
const LABELS: Record<string, string> = { session: 'start', report: 'stop' };

function outcomeBadge({ outcome }: Action): Child {
  return outcome !== 'succeeded' && badge(outcome === 'partial' || outcome === 'unknown' ? 'may have run' : outcome);
}

/** Ordinary writes and reads have nothing to add to their row, and show only when it is opened. */
function effects({ actions }: TimelineItem): Child {
  const notable = actions.filter(({ severity }) => severity !== 'info');
  const effect = (action: Action, folded: boolean): Child =>
    h(
      'p.effect',
      { class: folded && 'folded' },
      badge(action.severity),
      h(
        'span.grow',
        h('span.mono', action.rule),
        ' ',
        action.detail ?? action.target,
        ' ',
        h('span.quiet', `· ${action.surface}, ${action.reversibility}`),
        ' ',
        outcomeBadge(action),
      ),
    );
  const all = [...notable, ...actions.filter(({ severity }) => severity === 'info')];
  return [
    all.slice(0, MAX_OPENED).map((action, index) => effect(action, index >= Math.min(MAX_EFFECTS, notable.length))),
    notable.length > MAX_EFFECTS && h('p.quiet.unfolded', `and ${notable.length - MAX_EFFECTS} more`),
    all.length > MAX_OPENED && h('p.quiet.folded', `and ${all.length - MAX_OPENED} more`),
  ];
}

function subject({ kind, text, id, assessed, assessment, rewinds }: TimelineItem): Child {
  if (kind === 'command')
    return h('span.mono.clamp', { tabindex: (text.length > 200 || text.split('\n').length > 4) && 0 }, text);
  if (assessment) return h('a.mono', { href: assessmentLink(assessment.id, assessment.at) }, text);
  if (assessed && id) return h('a', { href: assessmentLink(id), class: kind === 'write' && 'mono' }, text);
  if (rewinds && id)
    return [command('gate', 'rewind', shortId(id)), h('span', `Takes back all since, in ${counted(rewinds, 'file')}`)];
  return h(kind === 'write' ? 'span.mono' : 'span', text);
}

const HOLD_WORDS: Record<NonNullable<TimelineItem['hold']>['state'], string> = {
  waiting: 'waiting for you',
  approved: 'approved since',
  rejected: 'rejected',
  landed: 'landed since',
  stopped: 'stopped',
  allowed: 'asked, and allowed',
  observed: 'would have held',
};

function row(item: TimelineItem): HTMLElement {
  const { key, at, kind, assessment, hold, changed, different, actions, turn } = item;
  const plain = assessment?.decision === 'proceed' && !assessment.requires_confirmation;
  const changes = [
    h(
      turn ? 'a' : 'span',
      { href: turn && turnLink(turn, changed.slice(0, MAX_LINKED_FILES)) },
      `changed ${listed(changed)}`,
    ),
    assessment && [' · ', h('a', { href: assessmentLink(assessment.id, assessment.at) }, 'assessment')],
  ];
  const call = actions.find(({ line }) => line)?.event_index;
  return h(
    'li.moment',
    { 'data-key': key, 'data-kind': kind, class: hold?.state === 'waiting' && 'held' },
    h('span.quiet.when', at && clock(at)),
    h('span.kind', { tabindex: -1, 'data-row': true }, Object.hasOwn(LABELS, kind) ? LABELS[kind] : kind),
    h(
      'div.grow',
      h(
        'p.subject',
        subject(item),
        assessment && !plain && decisionBadge(assessment, hold?.state),
        assessment?.breaks ? badge(`breaks ${counted(assessment.breaks, 'use')}`, 'broken') : null,
        different && badge('other bytes landed', 'broken'),
      ),
      hold &&
        h(
          'p.effect',
          badge(HOLD_WORDS[hold.state], hold.state),
          h('span.grow', { title: hold.rule }, plainReason(hold)),
        ),
      effects(item),
      kind === 'command' && changed.length > 0 && h('p.quiet', changes),
      h('p.quiet.folded', at ? [dateOf(at), ' ', clock(at)] : 'Only the transcript has it', call && ` · call #${call}`),
    ),
  );
}

/** The days are marked only in a session that spans several. */
export function timeline(moments: TimelineItem[]): HTMLElement {
  const days = moments.map(({ at }) => at && dateOf(at));
  const spans = new Set(days.filter(Boolean)).size > 1;
  return h(
    'ol.timeline',
    moments.map((item, index) => [
      spans &&
        days[index] &&
        days.indexOf(days[index]) === index &&
        h('li.day', { 'data-key': days[index] }, days[index]),
      row(item),
    ]),
  );
}
