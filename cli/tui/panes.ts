import { listed, shortId } from '../../gate/base/text/printable.ts';
import { localTime } from '../../gate/base/text/time.ts';
import type { Pending } from '../../gate/flows/apply/pending.ts';
import type { LogEntry } from '../../gate/flows/report/log.ts';
import { holdName } from '../../gate/record/model/hold-words.ts';
import type { Frame, Size } from './frame.ts';
import { cut, type Line, type Tone, wrap } from './lines.ts';

export type Pane = Frame['panes'][number];

const clamp = (value: number, most: number): number => Math.max(0, Math.min(value, most));

/** How far a key moves in a list or a text, if it does. */
export function stepOf(key: string, page: number): number | undefined {
  const steps = { down: 1, j: 1, up: -1, k: -1, pagedown: page, ' ': page, pageup: -page, b: -page };
  return new Map(Object.entries({ ...steps, end: 1e9, G: 1e9, home: -1e9, g: -1e9 })).get(key);
}

/** A text that scrolls. It starts again at the top when it is given another. */
export class Pager {
  private top = 0;
  private height = 1;
  private shown: { given: Line[]; columns: number; rows: Line[] } = { given: [], columns: 0, rows: [] };

  press(key: string): void {
    this.top = clamp(this.top + (stepOf(key, this.height - 1) ?? 0), this.shown.rows.length - this.height);
  }

  pane(given: Line[], { columns, rows: height }: Size, keepPlace = false): Pane {
    if (given !== this.shown.given && !keepPlace) this.top = 0;
    if (given !== this.shown.given || columns !== this.shown.columns)
      this.shown = { given, columns, rows: wrap(given, columns) };
    const { rows } = this.shown;
    this.height = height;
    this.top = clamp(this.top, rows.length - height);
    const end = Math.min(this.top + height, rows.length);
    const note = rows.length > height ? `lines ${this.top + 1}-${end} of ${rows.length}` : '';
    return { note, height, rows: rows.slice(this.top, end) };
  }
}

/** The part of a list around the selected entry. */
export function listPane<T>(items: T[], selected: number, size: Size, note: string, row: (item: T) => Line): Pane {
  const top = clamp(selected - Math.floor(size.rows / 2), items.length - size.rows);
  const rows = items.slice(top, top + size.rows).map((item, index) => {
    const { text, tone } = row(item);
    const isSelected = top + index === selected;
    return { text: cut(`${isSelected ? '›' : ' '} ${text}`, size.columns), tone, selected: isSelected };
  });
  return { note, height: size.rows, rows };
}

export function holdRow({ id, decision, paths, command, worktree }: Pending): Line {
  const what = command === undefined ? listed(paths) : `$ ${command}`;
  return {
    text: `${shortId(id)}  ${holdName(decision).padEnd(13)}  ${worktree ? `(${worktree}) ` : ''}${what}`,
    tone: 'plain',
  };
}

function toneOf(entry: LogEntry): Tone {
  if (entry.type === 'command') return entry.denied ? 'bad' : 'plain';
  if (entry.type === 'landed') return entry.match === 'different' ? 'bad' : 'plain';
  if (entry.type === 'assessment') return entry.assessment.decision === 'proceed' ? 'plain' : 'warn';
  if (entry.type === 'report') return entry.verdict === 'PASS' ? 'title' : 'warn';
  const tones: Record<string, Tone> = {
    hold: 'warn',
    gap: 'bad',
    rejection: 'bad',
    approval: 'good',
    checkpoint: 'quiet',
  };
  return tones[entry.type] ?? 'plain';
}

/** A narrow screen has room for the path or for the id and the rule, and the details have those. */
export function entryRow(entry: LogEntry, columns: number): Line {
  const [day = '', time] = localTime(Date.parse(entry.at)).split(' ');
  const when = localTime(Date.now()).startsWith(day) ? time : `${day.slice(5)}   `;
  const wide = columns >= 110;
  const session = wide ? `${(entry.session ?? '').slice(0, 8).padEnd(8)}  ` : '';
  const brief = entry.type === 'assessment' ? entry.text.replace(/ \([\w.-]+\)/, '') : entry.text;
  const text = wide ? entry.text : brief.replace(/^([0-9a-f]{6})[0-9a-f]{6}/, '$1');
  return { text: `${when}  ${session}${entry.type.padEnd(11)} ${text}`, tone: toneOf(entry) };
}
