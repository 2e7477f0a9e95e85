import { TABS } from './frame.ts';

/** What a `data-row` element stands for. */
const ROW = 'tr, li, summary';

function step(by: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>('main [data-row]')];
  const at = rows.findLastIndex((row) => row.closest(ROW)?.contains(document.activeElement));
  // With no row in hand, the first one on the screen is the place to start.
  const next = at === -1 ? rows.find((row) => row.getBoundingClientRect().top > 0) : rows[at + by];
  // What is folded away cannot take the focus.
  const fold = next?.closest(ROW)?.closest('details.rest');
  if (fold instanceof HTMLDetailsElement) fold.open = true;
  next?.focus();
}

/** Opens a row that is no link itself: it follows the first link in it, and without one shows the rest of the row. */
export function openRow(handle: Element): void {
  const row = handle.closest(ROW);
  const link = row?.querySelector<HTMLElement>('a[href]');
  if (link) link.click();
  else row?.toggleAttribute('open');
}

export function onKey(event: KeyboardEvent, go: (href: string) => void): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target instanceof HTMLInputElement) {
    if (key === 'Escape') target.blur();
    if (key === 'Enter' || key === 'ArrowDown') step(1);
    return;
  }
  if (key === 'Enter' && target instanceof Element && target.matches('span[data-row]')) openRow(target);
  const actions: Record<string, () => void> = {
    j: () => step(1),
    k: () => step(-1),
    t: () => document.getElementById('theme')?.click(),
    '?': () => document.getElementById('keys')?.togglePopover(),
    '/': () => (location.pathname === '/map' ? document.getElementById('search')?.focus() : go('/map#search')),
    ...Object.fromEntries(TABS.map(([href], index) => [index + 1, () => go(href)])),
  };
  if (!Object.hasOwn(actions, key)) return;
  event.preventDefault();
  actions[key]?.();
}
