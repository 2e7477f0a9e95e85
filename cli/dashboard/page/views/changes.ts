import type { SessionChanges, ShownFile, ShownTurn } from '../../../../gate/flows/views/changes.ts';
import { type Undo, undoWords } from '../../../../gate/flows/views/undo.ts';
import { type Child, h } from '../common/dom.ts';
import { here } from '../common/links.ts';
import { badge, churnBadge, command, counted, none, number, panel, when } from '../common/parts.ts';
import { diffLines } from './diff.ts';

const LISTED_TURNS = 6;
const MOST_FILES = 5000;

/** The session's page with another turn's files, and these of them open. */
export const turnLink = (turn: number | null, open: string[] = []): string =>
  `${here({ turn, file: open, open: null, files: null })}#files`;

function undoLine(undo: Undo | undefined): Child {
  const button = undo && command(...undoWords(undo));
  return button && h('div.undo', button, h('span.quiet', undo.label));
}

function turnRow(
  { number: turn, prompt, at, files, rewound, elsewhere, undo }: ShownTurn,
  chosen: boolean,
): HTMLElement {
  return h(
    'li.turn',
    { 'data-key': turn, 'aria-current': chosen && 'true' },
    h(
      'div.grow',
      h('a.title', { href: turnLink(turn), 'data-row': true }, `Turn ${turn}`, prompt && h('span', `: ${prompt}`)),
      h(
        'p.quiet',
        when(at),
        files > 0 && ` · ${counted(files, 'file')} `,
        rewound > 0 && badge(rewound < files ? `${number(rewound)} rewound` : 'rewound'),
      ),
      elsewhere.map((text) => h('p.quiet', text)),
      undoLine(undo),
    ),
  );
}

export function turnsPanel({ turns, undo }: SessionChanges, params: URLSearchParams): Child {
  if (turns.length === 0) return null;
  const chosen = Number(params.get('turn'));
  const rows = turns.toReversed().map((turn) => turnRow(turn, turn.number === chosen));
  const earlier = rows.splice(LISTED_TURNS);
  const whole = h(
    'li.turn',
    { 'aria-current': !chosen && 'true' },
    h(
      'div.grow',
      h('a.title', { href: turnLink(null), 'data-row': true }, 'The whole session'),
      undo?.checkpoint && undoLine(undo),
    ),
  );
  return panel(
    'Turns',
    'latest first',
    h('ul.rows', whole, rows),
    earlier.length > 0 &&
      h(
        'details.rest',
        { open: chosen > 0 && chosen <= earlier.length },
        h('summary', `${number(earlier.length)} earlier`),
        h('ul.rows', earlier),
      ),
  );
}

function fileRow(file: ShownFile, params: URLSearchParams): HTMLElement {
  const { path, from, change, lines, mark, turns, rewound, undo, diff } = file;
  const named = params.getAll('file');
  const toggled = named.includes(path) ? named.filter((other) => other !== path) : [...named, path];
  const inTurns = !params.has('turn') && turns.length > 1 && turns;
  return h(
    'li.changed',
    { 'data-key': path },
    h(
      'a.name',
      { href: here({ file: toggled }), 'data-row': true, 'data-replace': true, 'aria-expanded': String(Boolean(diff)) },
      h('span.grow.mono', from !== undefined && h('span.quiet', `${from} → `), path),
      change !== 'modified' && h('span.quiet', change),
      rewound && badge('rewound'),
      mark && badge(mark),
      lines && churnBadge(lines),
    ),
    diff && [
      h(
        'div.about',
        undoLine(undo),
        inTurns &&
          h(
            'p.quiet',
            'Show only',
            inTurns.map((turn, index) => [
              index > 0 ? ', ' : ' ',
              h('a', { href: turnLink(turn, [path]) }, `turn ${turn}`),
            ]),
          ),
      ),
      diffLines(diff),
    ],
  );
}

export function filesPanel({ files, total, turns, notes, problem }: SessionChanges, params: URLSearchParams): Child {
  const turn = params.get('turn');
  if (!problem && turns.length + files.length + notes.length === 0) return null;
  const isAnyOpen = files.some(({ diff }) => diff);
  const toggle = here({ open: isAnyOpen ? null : 'all', file: null });
  const nothing = turn
    ? 'This turn left no file of this worktree changed.'
    : 'No change is left in this worktree. Each turn still shows what it did.';
  const made = panel(
    'Files',
    [
      turn ? `Turn ${turn}` : 'The whole session',
      files.length > 0 && [
        ` · ${counted(total.files, 'file')} `,
        churnBadge(total),
        ' · ',
        h('a', { href: toggle, 'data-replace': true }, isAnyOpen ? 'Close all' : 'Open all'),
      ],
    ],
    problem
      ? none(`They cannot be shown: ${problem}`)
      : files.length > 0
        ? h(
            'ul.changes',
            files.map((file) => fileRow(file, params)),
          )
        : turns.length > 0 && none(nothing),
    notes.map((text) => h('p.more', text)),
    files.length < total.files &&
      h(
        'p.more',
        `${number(files.length)} of ${number(total.files)} `,
        files.length < MOST_FILES &&
          h('a', { href: here({ files: Math.min(files.length + 500, total.files) }) }, 'Show more'),
      ),
  );
  made.id = 'files';
  return made;
}
