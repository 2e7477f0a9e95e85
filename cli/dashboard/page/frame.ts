import type { ApiAnswer } from './common/ask.ts';
import { h } from './common/dom.ts';
import { counted, prose } from './common/parts.ts';

export const TABS = [
  ['/sessions', 'Sessions'],
  ['/assessments', 'Assessments'],
  ['/map', 'Code map'],
  ['/calibration', 'Calibration'],
] as const;

const THEMES = ['system', 'light', 'dark'];
const theme = (): string => localStorage.getItem('theme') ?? 'system';

export function applyTheme(): void {
  const dark = theme() === 'system' ? matchMedia('(prefers-color-scheme: dark)').matches : theme() === 'dark';
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
}

export function nextTheme(): void {
  localStorage.setItem('theme', THEMES[(THEMES.indexOf(theme()) + 1) % THEMES.length] ?? 'system');
  applyTheme();
}

export interface Connection {
  status?: ApiAnswer<'status'>;
  /** The server did not answer. */
  lost: boolean;
}

const KEYS = [
  ['1 2 3 4', 'Go to a view'],
  ['j k', 'Next and previous row'],
  ['Enter', 'Open the row'],
  ['/', 'Search the code map'],
  ['← ↑ → ↓ + − 0', 'Move and zoom the code map'],
  ['t', 'Change the theme'],
  ['?', 'Show these keys'],
];

export function topBar({ status, lost }: Connection): HTMLElement[] {
  const current = location.pathname === '/' ? '/sessions' : location.pathname;
  const pulse = lost ? 'offline' : status?.copy ? 'copy' : 'live';
  return [
    h('a.skip', { href: '#view' }, 'Skip to the content'),
    h('a.brand', { href: '/' }, h('img', { src: '/icon.svg', alt: '' }), h('b', 'gate'), h('span', status?.name)),
    h(
      'nav',
      { 'aria-label': 'Views' },
      TABS.map(([href, text]) => h('a', { href, 'aria-current': current.startsWith(href) && 'page' }, text)),
    ),
    h(
      'div.tools',
      h('span.mode', status?.mode && `${status.mode} mode`),
      h('span.pulse', { class: pulse }, (status || lost) && pulse),
      h(
        'button',
        { type: 'button', id: 'theme', 'aria-label': `Theme: ${theme()}`, title: 'Change the theme' },
        `◐ ${theme()}`,
      ),
      h('button', { type: 'button', popovertarget: 'keys', 'aria-label': 'Keyboard shortcuts' }, '?'),
      h(
        'dl',
        { id: 'keys', popover: 'auto' },
        KEYS.map(([keys = '', what]) => [
          h(
            'dt',
            keys.split(' ').map((key) => h('kbd', key)),
          ),
          h('dd', what),
        ]),
      ),
    ),
  ];
}

export function notices({ status, lost }: Connection): HTMLElement[] {
  return [
    lost && 'The dashboard has stopped, and this is what it last showed. Run `gate dashboard` again.',
    status?.off && 'gate is off, so nothing is being checked or recorded. `gate on` switches it back on.',
    status?.damaged &&
      `${counted(status.damaged, 'damaged ledger line')} left out. The other records are whole and are shown, and gate goes on recording.`,
  ].flatMap((text) => (text ? [h('p.notice', prose(text))] : []));
}
