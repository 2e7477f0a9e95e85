import { listed, shortId, shortSession } from '../../../../gate/base/text/printable.ts';
import type { CodeMap } from '../../../../gate/flows/views/code-map.ts';
import { askServer } from '../common/ask.ts';
import { type Child, h } from '../common/dom.ts';
import { assessmentLink, here, mapLink, sessionLink } from '../common/links.ts';
import { badge, choices, counted, empty, heading, more, none, number } from '../common/parts.ts';
import type { PageView } from '../common/view.ts';

const SELECTORS = ['assessment', 'at', 'session', 'path', 'symbol'];

function selected(params: URLSearchParams): Child {
  const [assessment, at, session, path, symbol] = SELECTORS.map((name) => params.get(name) || undefined);
  if (path) return h('span.mono', path, symbol && `#${symbol}`);
  if (session) return h('a', { href: sessionLink(session) }, `Session ${shortSession(session)}`);
  return assessment && h('a', { href: assessmentLink(assessment, at) }, `Assessment ${shortId(assessment)}`);
}

function reachText(
  { touched, dependents, tests, unmapped, member }: NonNullable<CodeMap['reach']>,
  params: URLSearchParams,
): Child {
  return [
    h(
      'p',
      selected(params),
      params.has('path') ? ': ' : ` touched ${counted(touched, 'file')}; `,
      member && `it is used in ${counted(member.users.length, 'file')}, and `,
      `${counted(dependents, 'file')} ${dependents === 1 ? 'depends' : 'depend'} on ${member?.owner ?? 'that'}`,
      tests > 0 && `, ${number(tests)} of them in tests`,
      '.',
    ),
    member && member.users.length > 0 && h('p.quiet', `Used in ${listed(member.users, 6)}`),
    unmapped.length > 0 && h('p.quiet', `Not on the map: ${listed(unmapped)}`),
  ];
}

function reachLine({ reach, unknown }: CodeMap, params: URLSearchParams): Child {
  if (!reach && !unknown) return null;
  return h(
    'section.panel.verdict',
    { 'aria-label': 'Selection', 'data-key': 'selection' },
    h('div.grow', reach ? reachText(reach, params) : h('p', selected(params), ` cannot be selected: ${unknown}`)),
    h('a.button', { href: here(Object.fromEntries(SELECTORS.map((name) => [name, null]))) }, 'Clear'),
  );
}

const tail = (path: string): string => ([...path].length > 30 ? `…${[...path].slice(-28).join('')}` : path);

/** The same files as on the canvas, for the keyboard and for screen readers. */
function fileList({ files, matches, drawable }: CodeMap, params: URLSearchParams): Child {
  const row = (path: string, symbol: string | undefined, fanIn: number | null, mark?: Child): HTMLElement => {
    const split = path.lastIndexOf('/') + 1;
    const href = mapLink({ path, symbol, tests: params.get('tests'), search: params.get('search') });
    const link = h(
      'a.grow',
      { href, 'data-row': true, 'data-path': path },
      symbol ?? path.slice(split),
      h('p.quiet', { title: path }, tail(symbol ? path : path.slice(0, split))),
    );
    return h(
      'li',
      { 'data-key': `${path}#${symbol}` },
      link,
      mark,
      fanIn === null ? h('span.quiet', 'member') : h('span.quiet', { title: 'Fan-in' }, number(fanIn)),
    );
  };
  if (matches?.length === 0) return none('No file, export or member has that name.');
  if (matches)
    return h(
      'ul.rows',
      matches.map(({ path, symbol, fan_in, tests_only }) =>
        row(path, symbol, fan_in, tests_only && badge('only tests')),
      ),
    );
  return [
    h(
      'ul.rows',
      files.map(({ path, fan_in, light }) => row(path, undefined, fan_in, light && badge(light))),
    ),
    more(files.length, drawable, 24, 120),
  ];
}

const LEGEND = [
  ['dot', 'symbol, sized by the files that use it'],
  ['touched', 'touched'],
  ['dependent', 'depends on that'],
  ['broken', 'broken'],
];
const ZOOMS = [
  ['-', '−', 'Zoom out'],
  ['+', '+', 'Zoom in'],
  ['0', 'Reset', 'Reset the view'],
];

export const codeMap: PageView = async ({ params }) => {
  const [map, { drawMap }] = await Promise.all([askServer('map', params), import('/map.js')]);
  const { indexed, missing, files, behind, reach } = map;
  const title = 'Code map';
  const top = heading(
    title,
    indexed > 0 && `The ${number(files.length)} ${reach ? 'nearest' : 'most used'} of ${counted(indexed, 'file')}`,
    choices('Tests', 'tests', [
      [null, 'hidden'],
      ['1', 'shown'],
    ]),
  );
  if (indexed === 0) {
    const advice = missing
      ? `There is no map, because ${missing}. Run \`gate index\` in the repository.`
      : 'No file here is in a language that gate indexes. `gate index` lists what it can read.';
    return { title, behind, body: [top, empty('Nothing to map', advice)] };
  }
  const label = 'The code map. Arrow keys move it, and the list of files beside it has the same content.';
  return {
    title,
    behind,
    shown() {
      const container = document.getElementById('canvas');
      if (container) drawMap(container, map, SELECTORS.map((name) => params.get(name)).join());
    },
    body: h(
      'div.atlas',
      top,
      missing && h('p.notice', `The map may be incomplete: ${missing}.`),
      reachLine(map, params),
      h(
        'div.charted',
        { 'data-key': 'map' },
        h(
          'section.panel.drawing',
          h('div', { id: 'canvas', 'data-foreign': true, tabindex: 0, role: 'img', 'aria-label': label }),
          h(
            'footer',
            h(
              'div.legend',
              LEGEND.slice(0, reach ? 4 : 1).map(([kind, text]) => h('span', { class: kind }, text)),
            ),
            h(
              'div.actions',
              ZOOMS.map(([key, text, name]) =>
                h('button', { type: 'button', 'data-press': key, 'aria-label': name }, text),
              ),
            ),
          ),
        ),
        h(
          'section.panel.finder',
          h('input', {
            ...{ id: 'search', name: 'search', type: 'search', value: params.get('search') ?? '', autocomplete: 'off' },
            ...{
              placeholder: 'Search files and symbols',
              'aria-label': 'Search files and symbols',
              spellcheck: 'false',
            },
          }),
          h('div', files.length > 0 || map.matches ? fileList(map, params) : none('No file here imports another.')),
        ),
      ),
    ),
  };
};
