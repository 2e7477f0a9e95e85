/** The lines that one version has in place of `count` lines of another, from `start` on. */
interface Hunk {
  start: number;
  count: number;
  lines: string[];
}

const linesOf = (bytes: Buffer): string[] => bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Past this many edits, the two versions are taken to have no line in common. */
const MAX_EDITS = 20_000;

function hunksBetween(old: string[], now: string[]): Hunk[] {
  const { diffArrays } = require('diff/lib/diff/array.js') as typeof import('diff');
  const parts = diffArrays(old, now, { maxEditLength: MAX_EDITS });
  if (!parts) return [{ start: 0, count: old.length, lines: now }];
  const hunks: Hunk[] = [];
  let start = 0;
  for (const [index, { added, removed, count, value }] of parts.entries()) {
    const last = parts[index - 1];
    if ((added || removed) && !last?.added && !last?.removed) hunks.push({ start, count: 0, lines: [] });
    const hunk = hunks.at(-1);
    if (hunk && added) hunk.lines = value;
    if (hunk && removed) hunk.count = count;
    if (!added) start += count;
  }
  return hunks;
}

const indexesOf = ({ start, count }: Hunk): number[] => Array.from({ length: count }, (_, index) => start + index);

/**
 * What `now` would be without the change from `before` to `after`, which others have built on since. Unlike a merge, it has an
 * answer where their lines touch or overlap: theirs all stay, and a hunk that they replaced whole is no longer the change's.
 */
export function withoutChange(now: Buffer, after: Buffer, before: Buffer): Buffer {
  const base = linesOf(after);
  const theirs = hunksBetween(base, linesOf(now));
  const gone = new Set(theirs.flatMap(indexesOf));
  const inserted = new Map(theirs.map(({ start, lines }) => [start, lines]));
  const own = hunksBetween(base, linesOf(before)).filter(
    (hunk) => hunk.count === 0 || indexesOf(hunk).some((index) => !gone.has(index)),
  );
  const added = new Set(own.flatMap(indexesOf));
  const removed = new Map(own.map(({ start, lines }) => [start, lines]));
  const lines = [...base, ''].flatMap((line, index) => {
    const others = inserted.get(index) ?? [];
    const back = (removed.get(index) ?? []).filter((old) => !others.includes(old));
    // What replaces the line here comes after the lines that stood before it.
    const both = gone.has(index) ? [...back, ...others] : [...others, ...back];
    return gone.has(index) || added.has(index) || line === '' ? both : [...both, line];
  });
  const ended = lines.map((line, index) => (line.endsWith('\n') || index === lines.length - 1 ? line : `${line}\n`));
  return Buffer.from(ended.join(''), 'latin1');
}
