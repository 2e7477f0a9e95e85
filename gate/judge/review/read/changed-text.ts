import type { Change } from '../../../base/repo/change.ts';
import { isLockfile } from '../../../base/repo/file-kind.ts';
import { decodeText, isBinary } from '../../../base/text/decode.ts';

const MAX_BYTES = 2 ** 20;
const OTHERS_CODE = /(^|\/)(node_modules|vendor|third_party|\.yarn|\.?venv|Pods)\//;
const GENERATED =
  /^\W*(@generated|(this (file|code) (is|was|has been) |code )?(auto(matically)?[- ]?)?generated (by|from|with|file|code)|<?auto-?generated)\b/im;

/** A file's text before and after a change. Null means absent. */
export interface ChangedText {
  path: string;
  before: string | null;
  after: string | null;
}

/** The files that a person would read: text of a usual size, and neither vendored nor a lockfile. */
export function textsOf(changes: Change[]): ChangedText[] {
  const isText = (bytes: Buffer | null): boolean => !bytes || (bytes.length <= MAX_BYTES && !isBinary(bytes));
  return changes
    .filter(
      ({ path, before, after }) => !isLockfile(path) && !OTHERS_CODE.test(path) && isText(before) && isText(after),
    )
    .map(({ path, before, after }) => ({
      path,
      before: before && decodeText(before),
      after: after && decodeText(after),
    }));
}

export const isGenerated = ({ path, after }: ChangedText): boolean =>
  /generated|\.(gen|pb|g)\.|_pb2/i.test(path) || GENERATED.test(after?.slice(0, 1000) ?? '');

/** The items that `others` lacks. Each of those answers for one item only, so a second copy is new. */
export function without<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const spare = new Map<string, number>();
  for (const key of others.map(keyOf)) spare.set(key, (spare.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const left = spare.get(key) ?? 0;
    spare.set(key, left - 1);
    return left <= 0;
  });
}

export interface NumberedLine {
  line: number;
  text: string;
}

export const numberedLines = (text: string | null): NumberedLine[] =>
  text === null ? [] : text.split(/\r?\n/).map((row, index) => ({ line: index + 1, text: row }));

/** One file can have hundreds of remarks, and each asks for its line. */
const compared = new WeakMap<ChangedText, { lines: NumberedLine[]; added: Set<NumberedLine> }>();

function linesOf(file: ChangedText): { lines: NumberedLine[]; added: Set<NumberedLine> } {
  const known = compared.get(file);
  if (known) return known;
  const lines = numberedLines(file.after);
  const found = { lines, added: new Set(without(lines, numberedLines(file.before), ({ text }) => text.trim())) };
  compared.set(file, found);
  return found;
}

/** The lines that a change brings, leaving out those that only moved or were indented. */
export const addedLines = (file: ChangedText): NumberedLine[] => [...linesOf(file).added];

/**
 * The line that a parsed value came from, which not every parser keeps. `trail` is the keys that lead to it, and its text.
 * Each is looked for after the one before it, and for the last a line that the change brought is preferred.
 */
export function lineOfTrail(file: ChangedText, trail: string[]): number | undefined {
  const { lines, added } = linesOf(file);
  let found: NumberedLine | undefined;
  for (const [index, part] of trail.entries()) {
    const word = new RegExp(`(?<!\\w|\\w-)${part.slice(0, 80).replace(/\W/g, '\\$&')}(?![\\w-])`);
    const later = lines.slice((found?.line ?? 1) - 1).filter(({ text }) => word.test(text));
    found = (index === trail.length - 1 && later.find((row) => added.has(row))) || later[0] || found;
  }
  return found?.line;
}
