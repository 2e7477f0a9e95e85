import { sep } from 'node:path';
import { isRecord } from '../../gate/base/text/json.ts';
import type { FileEdit } from '../../gate/record/model/transcript.ts';

// Transcript lines are checked by hand, field by field: there are hundreds of megabytes of them, and one odd field must
// not cost the whole line.

export type Fields = Record<string, unknown>;

export const stringOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** An id, a name or a type, which may be a number or absent. `String` can throw on an object. */
export const labelOf = (value: unknown): string => (typeof value === 'object' && value ? 'object' : String(value));

export const recordsOf = (value: unknown): Record<string, unknown>[] =>
  Array.isArray(value) ? value.filter(isRecord) : [];

/** The text of a tool's output, which both hosts store as a string or as a list of blocks. */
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
