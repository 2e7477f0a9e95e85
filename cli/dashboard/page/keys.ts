import { TABS } from './frame.ts';

function step(by: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>('main [data-row]')];
  const active = document.activeElement;
  const at = rows.findIndex((row) => row.closest('tr, li')?.contains(active));
  // With no row in hand, the first one on the screen is the place to start.
  const next = at === -1 ? rows.find((row) => row.getBoundingClientRect().top > 0) : rows[at + by];
  next?.focus();
}

export function onKey(event: KeyboardEvent, go: (href: string) => void): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target instanceof HTMLInputElement) {
    if (key === 'Escape') target.blur();
    if (key === 'Enter' || key === 'ArrowDown') step(1);
    return;
  }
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
