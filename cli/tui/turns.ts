import { explainError } from '../../gate/base/errors/errors.ts';
import { count, shortSession } from '../../gate/base/text/printable.ts';
import { localTime } from '../../gate/base/text/time.ts';
import {
  changedFiles,
  type ReviewFile,
  type ReviewTurn,
  sessionTurns,
  unendedNotes,
} from '../../gate/flows/views/review.ts';
import { recentSessions } from '../../gate/flows/views/sessions.ts';
import type { ViewSource } from '../../gate/flows/views/source.ts';
import type { Undo } from '../../gate/flows/views/undo.ts';
import type { Size } from './frame.ts';
import { type Line, lines, patchLines } from './lines.ts';
import { listPane, Pager, type Pane, stepOf } from './panes.ts';
import { UndoPreview } from './undo.ts';

const SESSIONS = 20;
const EMPTY = lines(['No session has changed a file here yet.', 'A turn appears as soon as one does.'], 'quiet');

/** A row that can be opened: a session or a turn to its files, and a file to its diff. */
interface Choice {
  key: string;
  line: Line;
  undo?: Undo;
  open(): Menu | Line[];
}

/** A list whose selection stays on its row while others come and go. */
class Menu {
  choices: Choice[] = [];
  private key: string | undefined;

  constructor(
    readonly title: string,
    private readonly read: () => Choice[],
  ) {}

  update(): this {
    this.choices = this.read();
    this.move(0);
    return this;
  }

  get position(): number {
    return Math.max(
      0,
      this.choices.findIndex(({ key }) => key === this.key),
    );
  }

  move(step: number): void {
    this.key = this.choices[Math.max(0, Math.min(this.position + step, this.choices.length - 1))]?.key;
  }
}

function fileTitle({ path, from, change, lines: changed, mark, rewound }: ReviewFile): string {
  const facts = [changed && `+${changed.added} -${changed.removed}`, mark, rewound && 'rewound'].filter(Boolean);
  return `${change.padEnd(8)}  ${from === undefined ? '' : `${from} -> `}${path}  ${facts.join(', ')}`;
}

const diffOf = (files: ReviewFile[]): Line[] =>
  files.flatMap((file) => [...lines(fileTitle(file), 'title'), ...patchLines(file.body()), ...lines('')]);

function filesMenu(source: ViewSource, session: string, turn?: number): Menu {
  const title = `session ${shortSession(session)}${turn === undefined ? '' : `, turn ${turn}`}`;
  return new Menu(title, () => {
    const all = sessionTurns(source, session);
    const own = all.turns.filter(({ number }) => turn === undefined || number === turn);
    const { files, problem } = changedFiles(source, session, turn);
    const notes = [problem ?? [], own.flatMap(({ elsewhere }) => elsewhere), unendedNotes(source, session)].flat();
    const whole: Choice = {
      key: '',
      line: { text: [`All: ${count(files.length, 'file')}`, ...notes].join('; '), tone: problem ? 'bad' : 'title' },
      undo: turn === undefined ? all.undo : own[0]?.undo,
      open: () => [...lines(notes, 'warn'), ...diffOf(files)],
    };
    return [
      whole,
      ...files.map(
        (file): Choice => ({
          key: file.path,
          line: { text: fileTitle(file), tone: file.rewound ? 'quiet' : 'plain' },
          undo: file.undo,
          open: () => diffOf([file]),
        }),
      ),
    ];
  }).update();
}

function turnLine({ number, prompt, changed, rewound, elsewhere }: ReviewTurn): Line {
  const isOver = rewound.length === changed.length;
  const facts = [
    changed.length > 0 && count(changed.length, 'file'),
    rewound.length > 0 && (isOver ? 'rewound' : `${rewound.length} rewound`),
    elsewhere.length > 0 && 'another worktree',
  ];
  const text = `  turn ${number}  ${facts.filter(Boolean).join(', ').padEnd(9)}  ${prompt ?? ''}`;
  return { text, tone: isOver ? 'quiet' : 'plain' };
}

function turnChoices(source: ViewSource): Choice[] {
  return recentSessions(source)
    .slice(0, SESSIONS)
    .flatMap((session): Choice | Choice[] => {
      const { turns, undo, problem } = sessionTurns(source, session);
      if (problem) return { key: session, line: { text: problem, tone: 'bad' }, open: () => lines(problem, 'bad') };
      const last = turns.at(-1);
      if (!last) return [];
      const text = `session ${shortSession(session)}  ${localTime(last.at).slice(0, 16)}  ${count(turns.length, 'turn')}`;
      return [
        { key: session, line: { text, tone: 'title' }, undo, open: () => filesMenu(source, session) },
        ...turns.toReversed().map((turn) => ({
          key: `${session} ${turn.number}`,
          line: turnLine(turn),
          undo: turn.undo,
          open: () => filesMenu(source, session, turn.number),
        })),
      ];
    });
}

/** Sessions and their turns, the files of one, and a diff. `u` previews the undo of whichever is selected. */
export class TurnsView {
  /** The result of the last undo. */
  said: Line | undefined;
  private readonly turns: Menu;
  private files: Menu | undefined;
  private diff: { lines: Line[]; undo?: Undo } | undefined;
  private preview: UndoPreview | undefined;
  private readonly pagers = { diff: new Pager(), preview: new Pager() };
  private height = 1;

  constructor(
    private readonly source: ViewSource,
    private readonly changed: () => void,
  ) {
    this.turns = new Menu('', () => turnChoices(source));
  }

  private get menu(): Menu {
    return this.files ?? this.turns;
  }

  private get undo(): Undo | undefined {
    return (this.diff ?? this.menu.choices[this.menu.position])?.undo;
  }

  /** A diff or a preview that is being read stays as it is. */
  update(): void {
    if (!this.diff && !this.preview) this.menu.update();
  }

  /** A preview is never left to be confirmed later. */
  leave(): void {
    [this.preview, this.said] = [undefined, undefined];
  }

  private open(): void {
    const choice = this.menu.choices[this.menu.position];
    const opened = choice?.open();
    if (opened instanceof Menu) [this.files, this.diff] = [opened, undefined];
    else if (opened) this.diff = { lines: opened, undo: choice?.undo };
  }

  private back(): void {
    if (this.preview) this.preview = undefined;
    else if (this.diff) this.diff = undefined;
    else this.files = undefined;
    this.update();
  }

  private async confirm(preview: UndoPreview): Promise<void> {
    try {
      const { text, tone, over } = await preview.confirm();
      this.said = { text, tone };
      if (over && this.preview === preview) [this.preview, this.diff] = [undefined, undefined];
      this.source.ledger.refresh();
      this.update();
    } catch (error) {
      this.said = { text: explainError(error), tone: 'bad' };
    }
    this.changed();
  }

  press(key: string): void {
    const { preview, diff, undo } = this;
    this.said = undefined;
    if (key === 'escape' || key === 'left') this.back();
    else if (preview?.ready && key === 'y') this.confirm(preview);
    else if (preview) this.pagers.preview.press(key);
    else if (key === 'u' && undo) this.preview = new UndoPreview(this.source.project, undo, this.changed);
    else if (key === 'u') this.said = { text: 'Nothing of this is left to take back in this worktree.', tone: 'warn' };
    else if (diff && (key === 'n' || key === 'p')) {
      this.menu.move(key === 'n' ? 1 : -1);
      this.open();
    } else if (diff) this.pagers.diff.press(key);
    else if (key === 'return' || key === 'right') this.open();
    else this.menu.move(stepOf(key, this.height - 1) ?? 0);
  }

  /** Each is a key, a space and what it does. */
  get keys(): string[] {
    if (this.preview) return [...(this.preview.ready ? ['y rewind'] : []), 'Esc cancel', '↑↓ scroll'];
    const undo = this.undo ? ['u undo'] : [];
    if (this.diff) return [...undo, 'Esc back', '↑↓ scroll', 'n/p file'];
    if (this.files) return ['Enter diff', ...undo, 'Esc back', '↑↓ move'];
    return this.menu.choices.length > 0 ? ['Enter files', ...undo, '↑↓ move'] : [];
  }

  pane(size: Size): Pane {
    const { menu, diff, preview } = this;
    if (preview) return this.pagers.preview.pane(preview.lines, size);
    if (diff) {
      const pane = this.pagers.diff.pane(diff.lines, size);
      return { ...pane, note: [menu.title, pane.note].filter(Boolean).join(' · ') };
    }
    if (menu.choices.length === 0) return this.pagers.diff.pane(EMPTY, size);
    this.height = size.rows;
    return listPane(menu.choices, menu.position, size, menu.title, ({ line }) => line);
  }
}
