import { sep } from 'node:path';
import { isRecord } from '../../gate/base/text/json.ts';
import type { FileEdit, TranscriptEvent, Work } from '../../gate/record/model/transcript.ts';

// Transcript lines are checked by hand, field by field: there are hundreds of megabytes of them, and one odd field must
// not cost the whole line.

export type Fields = Record<string, unknown>;

type CallEvent = Extract<TranscriptEvent, { type: 'call' }>;

export const stringOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** An id, a name or a type, which may be a number or absent. `String` can throw on an object. */
export const labelOf = (value: unknown): string => (typeof value === 'object' && value ? 'object' : String(value));

export const recordsOf = (value: unknown): Record<string, unknown>[] =>
  Array.isArray(value) ? value.filter(isRecord) : [];

/** The text of a tool's output, which hosts store as a string or as a list of blocks. */
export const textOf = (content: unknown): string =>
  stringOf(content) ??
  recordsOf(content)
    .map(({ text }) => stringOf(text) ?? '')
    .join('\n');

export const timeOf = (timestamp: unknown): number | undefined =>
  (typeof timestamp === 'string' && Date.parse(timestamp)) || undefined;

/** A path from a transcript. Read on another system, `C:\app` becomes `/C:/app`, so that it is still absolute. */
export function pathOf(value: unknown): string | undefined {
  const text = stringOf(value);
  const path = text?.includes('\0') ? text.replaceAll('\0', '') : text;
  return path?.[1] === ':' && sep === '/' && /^[a-z]:[\\/]/i.test(path)
    ? `/${path.charAt(0).toUpperCase()}${path.slice(1).replaceAll('\\', '/')}`
    : path;
}

/** What the lines of a diff, each with its mark, add up to. */
export function diffCounts(lines: string[]): Pick<FileEdit, 'added' | 'removed' | 'cosmetic'> {
  const changed = lines.filter((line) => line[0] === '+' || line[0] === '-');
  const added = changed.filter((line) => line[0] === '+').length;
  const cosmetic = changed.every((line) => /^.\s*($|\/\/|\/\*|\*(\s|\/|$)|#(\s|$))/.test(line));
  return { added, removed: changed.length - added, cosmetic };
}

export const linesIn = (text: unknown): string[] =>
  typeof text === 'string' && text !== '' ? text.replace(/\n$/, '').split('\n') : [];

/** An edit's two texts as the lines of a diff. Lines that both have are context. */
export function markedLines(old: unknown, now: unknown): string[] {
  const spare = new Map<string, number>();
  for (const line of linesIn(old)) spare.set(line, (spare.get(line) ?? 0) + 1);
  const added = linesIn(now).filter((line) => !spare.get(line) || !spare.set(line, (spare.get(line) ?? 0) - 1));
  const removed = [...spare].flatMap(([line, left]) => Array<string>(left).fill(`-${line}`));
  return [...removed, ...added.map((line) => `+${line}`)];
}

/** The work of a call that replaces `old` in a file. With no `old`, it gives the whole content. Null if it names no file. */
export function editWork(file: unknown, old: unknown, now: unknown): Work | null {
  const path = pathOf(file);
  if (!path) return null;
  const edit = { path, ...diffCounts(markedLines(old, now)), replaces: old === undefined || undefined };
  return { type: 'files', files: [{ ...edit, change: old ? 'modified' : 'created' }] };
}

/** The events of a call. One that should do something and does not say what has null for its work. */
export function callEvents(name: string, work: Work | null, call: Omit<CallEvent, 'type' | 'work'>): TranscriptEvent[] {
  const event: CallEvent = { type: 'call', work: work ?? { type: 'other' }, ...call };
  return work ? [event] : [event, { type: 'unknown', what: `input of ${name}` }];
}
