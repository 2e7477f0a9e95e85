import { shellWord } from '../../../../gate/base/text/quote.ts';
import type { HoldState } from '../../../../gate/flows/views/holds.ts';
import type { Decision } from '../../../../gate/record/model/assessment.ts';
import { holdName } from '../../../../gate/record/model/hold-words.ts';
import { type Child, h } from './dom.ts';
import { here } from './links.ts';

const TONES = {
  grave: 'CRITICAL BLOCK critical reject',
  bad: 'WIDE high failed denied rejected broken',
  warn: 'MODERATE WARN medium waiting ask_human revise_safer inspect_first test_first confirm dependent',
  good: 'CONTAINED PASS passed proceed approved allowed landed',
  accent: 'touched',
};

const toneOf = (word: string): string =>
  Object.entries(TONES).find(([, words]) => words.split(' ').includes(word))?.[0] ?? 'plain';

/** The word carries the meaning, and the colour only repeats it. */
export const badge = (text: string, meaning = text): HTMLElement => h('span.badge', { class: toneOf(meaning) }, text);

/** Once a hold is over, the decision that made it is history, and loses its colour. */
export function decisionBadge(
  { decision, requires_confirmation }: Pick<Decision, 'decision' | 'requires_confirmation'>,
  state?: string,
): HTMLElement {
  const name = requires_confirmation ? 'confirm' : decision;
  const text = name === 'proceed' ? 'not held' : holdName(name);
  return badge(text, !state || state === 'waiting' || state === 'stopped' ? name : 'over');
}

/** With no bounds there is no scope to speak of, but a BLOCK is still said. */
export const scopeBadge = ({ verdict, bounded }: { verdict: string | null; bounded: boolean | null }): Child =>
  verdict && (bounded !== false || verdict === 'BLOCK') && badge(verdict);

export const stateBadge = (state?: HoldState): Child => state && badge(state);

export const number = (value: number): string => value.toLocaleString('en');
export const counted = (amount: number, noun: string): string => `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;
export const fixed = (value: number, digits = 2): string =>
  value
    .toFixed(digits)
    .replace(/^-(?=.*[1-9])/, '−')
    .replace('-', '');
export const percent = (share: number): string => `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;

const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const MINUTE = new Intl.DateTimeFormat(undefined, { timeStyle: 'short', hourCycle: 'h23' });
const SECOND = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });

export const dateOf = (at: number | string): string => DATE.format(new Date(at));

function timeElement(at: number | string, text: (date: Date) => string): HTMLElement {
  const date = new Date(at);
  return h('time', { datetime: date.toISOString(), title: `${DATE.format(date)} ${SECOND.format(date)}` }, text(date));
}

export const clock = (at: number | string): HTMLElement => timeElement(at, (date) => SECOND.format(date));

/** The day is left out when it is that of `since`. */
export const when = (at: number | string, since?: number): HTMLElement =>
  timeElement(at, (date) => {
    if (since !== undefined && dateOf(at) === dateOf(since)) return MINUTE.format(date);
    if (date.getFullYear() !== new Date().getFullYear()) return DATE.format(date);
    return `${dateOf(at) === dateOf(Date.now()) ? 'Today' : DAY.format(date)} ${MINUTE.format(date)}`;
  });

/** Text in which `backticks` mark code. Only for gate's own sentences. */
export const prose = (text: string): Child =>
  text.split('`').map((part, index) => (index % 2 ? h('code', part) : part));

/**
 * A command for the person to run, which a press copies. It is left out if a word could mean something to a shell: only a path is
 * quoted, and only where sh, zsh and fish agree on the quotes and the page can show it as it is.
 */
export function command(...words: string[]): Child {
  const isSafe = (word: string, index: number): boolean =>
    words[index - 1] === '--path' ? !/[\\\p{C}\u2028\u2029]/u.test(word) : /^[\w.-]+$/.test(word);
  if (!words.every(isSafe)) return null;
  const isValue = (index: number): boolean => /^--(session|turn|path)$/.test(words[index - 1] ?? '');
  const quoted = words.map(shellWord);
  const parts = quoted.flatMap((_, index) =>
    isValue(index) ? [] : quoted.slice(index, isValue(index + 1) ? index + 2 : index + 1).join(' '),
  );
  const shown = parts.map((part, index) => [index > 0 && ' ', h('span', part)]);
  return h('button.command', { type: 'button', 'data-copy': quoted.join(' '), title: 'Copy' }, shown);
}

export const churnBadge = ({ added, removed }: { added: number; removed: number }): HTMLElement =>
  h('span.churn', h('span.added', `+${number(added)}`), ' ', h('span.removed', `−${number(removed)}`));

export const panel = (title: string, aside: Child, ...body: Child[]): HTMLElement =>
  h(
    'section.panel',
    { 'data-key': title, 'aria-label': title },
    h('header', h('h2', title), h('span.aside', aside)),
    body,
  );

export const empty = (title: string, ...advice: string[]): HTMLElement =>
  h(
    'div.empty',
    h('h2', title),
    advice.map((text) => h('p', prose(text))),
  );

export const none = (text: string): HTMLElement => h('p.none', prose(text));

export const heading = (title: Child, facts: Child, actions?: Child): HTMLElement =>
  h('div.heading', h('div', h('h1', title), h('p.facts', facts)), h('div.actions', actions));

export const figure = (label: string, value: Child, note?: Child): HTMLElement =>
  h('div.figure', h('dt', label), h('dd', value), note ? h('dd.note', note) : null);

/** A column whose name starts with # holds numbers. Each cell is labelled, for narrow screens that stack them. */
export function table(name: string, columns: string[], rows: { key: string; cells: Child[] }[]): HTMLElement {
  const looks = columns.map((column) => ({
    class: column.startsWith('#') && 'number',
    'data-label': column.replace('#', ''),
  }));
  return h(
    `table.${name}`,
    h(
      'thead',
      h(
        'tr',
        looks.map((look) => h('th', { ...look, scope: 'col' }, look['data-label'])),
      ),
    ),
    h(
      'tbody',
      rows.map(({ key, cells }) =>
        h(
          'tr',
          { 'data-key': key },
          cells.map((cell, at) => h('td', looks[at] ?? {}, cell)),
        ),
      ),
    ),
  );
}

/** A row of links that set one parameter of this view. */
export function choices(label: string, name: string, options: [value: string | null, text: string][]): HTMLElement {
  const chosen = new URLSearchParams(location.search).get(name);
  return h(
    'div.choices',
    { role: 'group', 'aria-label': label },
    h('span.label', label),
    options.map(([value, text]) =>
      h('a', { href: here({ [name]: value }), 'aria-current': value === chosen && 'true' }, text),
    ),
  );
}

/** The server gives no more than `most`. */
export function more(shown: number, total: number, step: number, most = 5000): Child {
  const link = shown < most && h('a', { href: here({ limit: shown + step }) }, 'Show more');
  return shown < total && h('p.more', `${number(shown)} of ${number(total)} `, link);
}
