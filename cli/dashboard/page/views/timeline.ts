import { listed, shortId } from '../../../../gate/base/text/printable.ts';
import type { TimelineItem } from '../../../../gate/flows/views/timeline.ts';
import type { Action } from '../../../../gate/judge/transcript/actions.ts';
import { type Child, h } from '../common/dom.ts';
import { assessmentLink } from '../common/links.ts';
import { badge, clock, command, counted, dateOf, decisionBadge } from '../common/parts.ts';

const MAX_EFFECTS = 4;
const LABELS: Record<string, string> = { session: 'start', report: 'stop' };

export function outcomeBadge({ outcome }: Action): Child {
  return outcome !== 'succeeded' && badge(outcome === 'partial' || outcome === 'unknown' ? 'may have run' : outcome);
}

/** Ordinary writes and reads have nothing to add to their row. */
function effects({ actions }: TimelineItem): Child {
  const notable = actions.filter(({ severity }) => severity !== 'info');
  const shown = notable
    .slice(0, MAX_EFFECTS)
    .map((action) =>
      h(
        'p.effect',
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
      ),
    );
  return [shown, notable.length > MAX_EFFECTS && h('p.quiet', `and ${notable.length - MAX_EFFECTS} more`)];
}

function subject({ kind, text, id, assessed, assessment }: TimelineItem): Child {
  if (kind === 'command')
    return h('span.mono.clamp', { tabindex: (text.length > 200 || text.split('\n').length > 4) && 0 }, text);
  if (assessment) return h('a.mono', { href: assessmentLink(assessment.id, assessment.at) }, text);
  if (assessed && id) return h('a', { href: assessmentLink(id), class: kind === 'write' && 'mono' }, text);
  if (kind === 'checkpoint' && id) return command(`gate rewind ${shortId(id)}`);
  return h(kind === 'write' ? 'span.mono' : 'span', text);
}

function holdWords({ hold, actions, changed }: TimelineItem): string {
  if (hold?.observed) return 'would have held';
  return changed.length > 0 || actions.some(({ outcome }) => outcome === 'succeeded') ? 'asked, and allowed' : 'held';
}

function row(item: TimelineItem): HTMLElement {
  const { key, at, kind, assessment, hold, changed, different } = item;
  const plain = assessment?.decision === 'proceed' && !assessment.requires_confirmation;
  const changes = h(
    assessment ? 'a' : 'span',
    { href: assessment && assessmentLink(assessment.id, assessment.at) },
    `changed ${listed(changed)}`,
  );
  return h(
    'li.moment',
    { 'data-key': key, 'data-kind': kind, class: hold && 'held' },
    h('span.quiet.when', at && clock(at)),
    h('span.kind', { tabindex: -1, 'data-row': true }, Object.hasOwn(LABELS, kind) ? LABELS[kind] : kind),
    h(
      'div.grow',
      h(
        'p.subject',
        subject(item),
        assessment && !plain && decisionBadge(assessment),
        assessment?.breaks ? badge(`breaks ${counted(assessment.breaks, 'use')}`, 'broken') : null,
        different && badge('other bytes landed', 'broken'),
      ),
      hold && h('p.effect', badge(holdWords(item), 'held'), h('span.grow', hold.reason)),
      effects(item),
      kind === 'command' && changed.length > 0 && h('p.quiet', changes),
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
