import { explainError } from '../../gate/base/errors/errors.ts';
import { count } from '../../gate/base/text/printable.ts';
import { refresh, type SourceStatus, statusOf, type ViewSource, waiting } from '../../gate/flows/views/source.ts';
import { type PersonAnswer, sameHold } from './answers.ts';
import type { Frame, Screen, Size } from './frame.ts';
import { learningLines } from './learning.ts';
import { LedgerView } from './ledger.ts';
import { cut, type Line, lines, wrap } from './lines.ts';
import { holdRow, listPane, Pager, type Pane } from './panes.ts';
import { Queue } from './queue.ts';
import { TurnsView } from './turns.ts';

const VIEWS = ['Pending', 'Ledger', 'Learning', 'Turns'] as const;
type ViewName = (typeof VIEWS)[number];
const ANSWERS: [key: string, PersonAnswer, does: string][] = [
  ['a', 'approve', 'approve'],
  ['w', 'write', 'approve and write'],
  ['A', 'always', 'always'],
  ['r', 'reject', 'reject'],
];
const POLL_MS = 200;
/** Holds expire, and the person edits the policy, without a trace in the state folder. */
const TICKS_PER_RELOAD = 25;
const CHECKED_PER_TICK = 1500;
const SMALLEST: Size = { columns: 50, rows: 12 };
/** The tabs, the notice, the keys, and the row that the cursor rests on. */
const FIXED_ROWS = 4;
const QUEUE_ROWS = 4;
const NOTHING_WAITS = lines(['Nothing is waiting.', 'A hold appears here as soon as gate places it.'], 'quiet');
const READING = lines('Reading the ledger…', 'quiet');

/** The views, and what each key does in them. */
export class TerminalView implements Screen {
  private view: ViewName = 'Pending';
  private readonly queue: Queue;
  private readonly ledger: LedgerView;
  private readonly turns: TurnsView;
  private readonly pagers = { Pending: new Pager(), Learning: new Pager() };
  private learning = READING;
  /** The revision at which the learning was last asked for. */
  private learned: string | undefined;
  private sourceStatus: SourceStatus | undefined;
  private revision = '';
  /** The result of the last key, and a fault in reading the state. */
  private said: Line | undefined;
  private fault: string | undefined;
  private size: Size | undefined;
  private changed = (): void => {};

  constructor(
    private readonly source: ViewSource,
    private readonly ring: () => void,
  ) {
    this.queue = new Queue(source.project, () => this.changed());
    this.ledger = new LedgerView(source);
    this.turns = new TurnsView(source, () => this.changed());
    this.load(true);
    if (this.queue.holds.length === 0) this.view = 'Ledger';
  }

  private load(always: boolean): void {
    try {
      const revision = refresh(this.source);
      if (revision === this.revision && !always) return;
      this.revision = revision;
      this.ledger.update();
      const [known, isFirst] = [this.queue.holds, !this.sourceStatus];
      this.sourceStatus = statusOf(this.source);
      this.queue.holds = waiting(this.source);
      if (!isFirst && this.queue.holds.some((hold) => !known.some((other) => sameHold(hold, other)))) this.ring();
      if (this.view === 'Pending' && !this.queue.sheet) this.queue.move(0);
      if (this.view === 'Turns') this.turns.update();
      this.fault = undefined;
    } catch (error) {
      this.fault = explainError(error);
    }
  }

  private async learn(signal: AbortSignal): Promise<void> {
    if (this.learned === this.revision) return;
    this.learned = this.revision;
    this.learning = await learningLines(this.source, signal);
    this.changed();
  }

  follow(changed: () => void): () => void {
    this.changed = changed;
    const stop = new AbortController();
    let ticks = 0;
    const timer = setInterval(() => {
      const isDue = ++ticks % TICKS_PER_RELOAD === 0;
      const seen = (): string => `${this.revision} ${this.source.ledger.damaged} `;
      const before = seen();
      this.load(isDue);
      if (!this.fault) this.source.ledger.check(CHECKED_PER_TICK);
      if (this.view === 'Learning' && (isDue || this.learned === undefined)) this.learn(stop.signal);
      if (isDue || seen() !== before) changed();
    }, POLL_MS);
    return () => {
      clearInterval(timer);
      stop.abort();
    };
  }

  press(key: string): void {
    if (!this.size) return;
    const { queue } = this;
    const turn = key === 'tab' ? VIEWS[(VIEWS.indexOf(this.view) + 1) % VIEWS.length] : VIEWS[Number(key) - 1];
    const [, verdict] = ANSWERS.find(([answerKey]) => answerKey === key) ?? [];
    this.said = undefined;
    try {
      if (turn) {
        this.view = turn;
        this.turns.leave();
        if (turn === 'Turns') this.turns.update();
        if (turn === 'Pending') queue.show(queue.holds[Math.max(0, queue.position)]);
      } else if (this.view === 'Ledger') this.ledger.press(key);
      else if (this.view === 'Turns') this.turns.press(key);
      else if (this.view === 'Pending' && verdict) this.said = queue.answer(verdict);
      else if (this.view === 'Pending' && /^(right|n|left|p)$/.test(key)) queue.move(/^(right|n)$/.test(key) ? 1 : -1);
      else this.pagers[this.view].press(key);
    } catch (error) {
      this.said = { text: explainError(error), tone: 'bad' };
    }
    this.changed();
  }

  private panes({ columns, rows }: Size): Pane[] {
    const body = { columns, rows: rows - 1 };
    if (this.view === 'Ledger') return [this.ledger.pane(body)];
    if (this.view === 'Turns') return [this.turns.pane(body)];
    if (this.view === 'Learning') return [this.pagers.Learning.pane(this.learning, body, true)];
    const { holds, position, sheet } = this.queue;
    if (!sheet) return [this.pagers.Pending.pane(NOTHING_WAITS, body)];
    const listed = Math.min(holds.length, QUEUE_ROWS, Math.floor(rows / 5));
    const note = position === -1 ? `${holds.length} waiting` : `${position + 1} of ${holds.length}`;
    const shown = this.pagers.Pending.pane(sheet.lines, { columns, rows: rows - listed - 2 });
    return [
      listPane(holds, position, { columns, rows: listed }, note, holdRow),
      position === -1 ? { ...shown, rows: shown.rows.map(({ text }) => ({ text, tone: 'quiet' })) } : shown,
    ];
  }

  private notice(): Line {
    const { holds, position, sheet } = this.queue;
    const { damaged } = this.source.ledger;
    if (this.fault) return { text: this.fault, tone: 'bad' };
    if (this.view === 'Pending' && sheet && position === -1)
      return { text: 'This one has left the queue. Press n to move on.', tone: 'warn' };
    const said = this.said ?? this.turns.said;
    if (said) return said;
    const text = [
      this.view !== 'Pending' && holds.length > 0 && `${holds.length} waiting: press 1.`,
      damaged > 0 && `${count(damaged, 'damaged ledger line')} left out. The rest is shown.`,
    ];
    return { text: text.filter(Boolean).join(' '), tone: 'warn' };
  }

  private keys(columns: number): Frame['keys'] {
    const { queue, view } = this;
    const answers = ANSWERS.filter(([, verdict]) => view === 'Pending' && queue.verdicts.includes(verdict));
    const moves = {
      Pending: queue.sheet ? ['←→ hold', '↑↓ scroll'] : [],
      Ledger: this.ledger.details ? ['↑↓ scroll', 'Esc back'] : ['↑↓ move', 'Enter details', 'End follow'],
      Learning: ['↑↓ scroll'],
      Turns: this.turns.keys,
    };
    const keys = [
      ...answers.map(([key, , does]) => ({ key, does, ready: queue.settled })),
      ...[...moves[view], 'q quit', 'Tab view']
        .map((text) => text.split(' '))
        .map(([key = '', does = '']) => ({ key, does, ready: true })),
    ];
    let used = -2;
    return keys.filter(({ key, does }) => {
      used += key.length + does.length + 3;
      return used <= columns;
    });
  }

  frame(size: Size): Frame | null {
    const fits = size.columns >= SMALLEST.columns && size.rows >= SMALLEST.rows;
    if (fits && !this.size) this.queue.unsettle();
    this.size = fits ? size : undefined;
    if (!fits) return null;
    const { length } = this.queue.holds;
    const tabs = VIEWS.map((name, index) => {
      const urgent = name === 'Pending' && length > 0;
      return { label: ` ${index + 1} ${name}${urgent ? ` (${length})` : ''} `, current: name === this.view, urgent };
    });
    const { name, mode, off } = this.sourceStatus ?? { name: this.source.name };
    const room = size.columns - tabs.reduce((sum, { label }) => sum + label.length, 1);
    const notice = wrap([this.notice()], size.columns).slice(0, 3);
    return {
      tabs,
      status: cut(`${off ? 'gate is off' : (mode ?? '')} · ${name}`, room),
      panes: this.panes({ ...size, rows: size.rows - FIXED_ROWS - notice.length + 1 }),
      notice,
      keys: this.keys(size.columns),
    };
  }
}
