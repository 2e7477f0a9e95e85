import { askServer, Refused, takeToken } from './common/ask.ts';
import { h, morph } from './common/dom.ts';
import { here } from './common/links.ts';
import { empty } from './common/parts.ts';
import type { Drawn, PageView } from './common/view.ts';
import { applyTheme, type Connection, nextTheme, notices, topBar } from './frame.ts';
import { onKey, openRow } from './keys.ts';
import { steadily } from './steady.ts';
import { assessment } from './views/assessment.ts';
import { assessments } from './views/assessments.ts';
import { calibration } from './views/calibration.ts';
import { codeMap } from './views/code-map.ts';
import { session } from './views/session.ts';
import { sessions } from './views/sessions.ts';

const POLL_MS = 1000;
const BEHIND_MS = 250;
/** Some of what a view shows comes from the worktree and from transcripts, which can change with no record. */
const REDRAW_MS = 15_000;

const ROUTES: [RegExp, PageView][] = [
  [/^\/(?:sessions\/?)?$/, sessions],
  [/^\/sessions\/([^/]+)$/, session],
  [/^\/assessments\/?$/, assessments],
  [/^\/assessments\/([^/]+)$/, assessment],
  [/^\/map$/, codeMap],
  [/^\/calibration$/, calibration],
];

const part = (id: string): HTMLElement => document.getElementById(id) ?? document.body;
const connection: Connection = { lost: false };
let onScreen = { path: '', revision: '', at: 0, behind: false };
let draws = 0;

function drawFrame(): void {
  morph(part('top'), topBar(connection));
  steadily(() => morph(part('notices'), notices(connection)));
}

async function viewOf(path: string, again: boolean): Promise<Drawn> {
  const [pattern, view] = ROUTES.find(([one]) => one.test(path)) ?? [];
  const failed = (title: string, advice: string): Drawn => ({ title, body: empty(title, advice) });
  if (!pattern || !view) return failed('There is no such page', 'Pick a view above.');
  try {
    const id = decodeURIComponent(pattern.exec(path)?.[1] ?? '');
    return await view({ id, params: new URLSearchParams(location.search), again });
  } catch (error) {
    if (again && !(error instanceof Refused)) throw error;
    const { message } = error as Error;
    return failed('This cannot be shown', message.replace(/^the /, 'The '));
  }
}

/** Only a move to another page touches focus and scroll. */
async function draw(scrollTo?: number): Promise<void> {
  const [mine, path, revision] = [++draws, location.pathname, connection.status?.revision ?? ''];
  const again = path === onScreen.path;
  const view = part('view');
  if (!again) view.setAttribute('aria-busy', 'true');
  drawFrame();
  const drawn = await viewOf(path, again).catch(() => null);
  if (mine !== draws || !drawn) return;
  document.title = `${drawn.title} · gate`;
  steadily(() => morph(view, [h('div', { 'data-key': path }, drawn.body)]));
  view.removeAttribute('aria-busy');
  drawn.shown?.();
  if (!again && onScreen.path) part(location.hash.slice(1) || 'view').focus({ preventScroll: true });
  if (!again) window.scrollTo(0, scrollTo ?? 0);
  onScreen = { path, revision, at: Date.now(), behind: drawn.behind === true };
}

let drawing = Promise.resolve();
function redraw(scrollTo?: number): void {
  drawing = draw(scrollTo);
}

/** Brings a part of the page up, unless its start is in plain sight already. */
function reveal(id: string): void {
  const element = document.getElementById(id);
  const { top = 0 } = element?.getBoundingClientRect() ?? {};
  if (top < 0 || top > innerHeight * 0.7) element?.scrollIntoView();
}

/** With `replace`, as for opening a file's diff, going back skips it. */
function go(href: string, replace = false): void {
  history.replaceState({ scroll: window.scrollY }, '');
  history[replace ? 'replaceState' : 'pushState'](null, '', href);
  redraw();
  drawing.then(() => reveal(location.hash.slice(1)));
}

async function hear(): Promise<void> {
  try {
    Object.assign(connection, { status: await askServer('status'), lost: false });
  } catch (error) {
    connection.lost = !(error instanceof Refused);
    if (connection.status) connection.status.revision = '';
  }
  drawFrame();
}

async function follow(): Promise<never> {
  for (let quick = true; ; ) {
    await drawing;
    await new Promise((done) => setTimeout(done, onScreen.behind && quick ? BEHIND_MS : POLL_MS));
    if (document.hidden) continue;
    await Promise.all([hear(), drawing]);
    const changed = (connection.status?.revision ?? '') !== onScreen.revision;
    quick = !changed;
    if (!connection.lost && (changed || onScreen.behind || Date.now() - onScreen.at > REDRAW_MS)) redraw();
  }
}

function copy(button: HTMLElement): void {
  getSelection()?.selectAllChildren(button);
  // A page that is not on loopback has no clipboard, and there the text stays selected for the person to copy.
  navigator.clipboard?.writeText(button.dataset.copy ?? '').then(
    () => {
      getSelection()?.removeAllRanges();
      button.classList.add('copied');
      setTimeout(() => button.classList.remove('copied'), 1200);
    },
    () => {},
  );
}

function onClick(event: MouseEvent): void {
  if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (event.target.matches('.kind[data-row]')) openRow(event.target);
  const pressed = event.target.closest<HTMLElement>('a, button');
  if (pressed?.dataset.copy) copy(pressed);
  if (pressed?.id === 'theme') {
    nextTheme();
    redraw();
  }
  // A whole row stands for its link, unless the click ends a selection of text.
  const link =
    pressed ?? (getSelection()?.isCollapsed ? event.target.closest('tr')?.querySelector('a[data-row]') : null);
  const href = link?.getAttribute('href');
  if (!href?.startsWith('/')) return;
  event.preventDefault();
  go(href, link?.hasAttribute('data-replace'));
}

document.addEventListener('click', onClick);
document.addEventListener('keydown', (event) => onKey(event, go));
document.addEventListener('go', (event) => go((event as CustomEvent<string>).detail));
document.addEventListener('input', ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  history.replaceState(null, '', here({ [target.name]: target.value || null }));
  redraw();
});
window.addEventListener('popstate', ({ state }) => {
  takeToken();
  redraw(state?.scroll);
});
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
  applyTheme();
  redraw();
});

takeToken();
applyTheme();
drawing = hear().then(() => draw());
follow();
