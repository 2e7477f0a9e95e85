import { type Chunk, PatchError, trim, trimEnd } from './patch-syntax.ts';

const fold = (text: string): string =>
  trim(text)
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201f]/g, '"')
    .replace(/[\xa0\u2002-\u200a\u202f\u205f\u3000]/g, ' ');

/** Each pass covers the whole file before the next, looser one starts. */
const PASSES = [(text: string): string => text, trimEnd, trim, fold];
/** A patch that has gone through the file this many times looks up the rarest line of each run instead. */
const SCANS = 3;

/** Where each text stands among the lines. */
function placesOf(lines: string[]): Map<string, number[]> {
  const places = new Map<string, number[]>();
  for (const [at, line] of lines.entries()) if (!places.get(line)?.push(at)) places.set(line, [at]);
  return places;
}

/** Finds runs of lines in one file. */
function finder(lines: string[]): (wanted: string[], from: number, atEnd?: boolean) => number {
  const views: string[][] = [];
  const indexes: Map<string, number[]>[] = [];
  let compared = 0;
  return (wanted, from, atEnd = false) => {
    if (wanted.length === 0) return from;
    const last = lines.length - wanted.length;
    for (const [pass, normalise] of PASSES.entries()) {
      views[pass] ??= lines.map(normalise);
      const [view, pattern] = [views[pass], wanted.map(normalise)];
      const first = atEnd ? Math.max(from, last) : from;
      const fits = (at: number): boolean => pattern.every((line, offset) => ++compared && view[at + offset] === line);
      let at = first;
      for (; at <= last && compared < SCANS * lines.length; at++) if (fits(at)) return at;
      if (at > last) continue;
      indexes[pass] ??= placesOf(view);
      const places = pattern.map((line) => indexes[pass]?.get(line) ?? []);
      const rarest = places.reduce(
        (best, { length }, offset) => (length < (places[best]?.length ?? 0) ? offset : best),
        0,
      );
      const found = places[rarest]?.find((place) => place - rarest >= at && fits(place - rarest));
      if (found !== undefined) return found - rarest;
    }
    return -1;
  };
}

const oldLines = (lines: Chunk['lines']): string[] => lines.filter(({ mark }) => mark !== '+').map(({ text }) => text);

/** A chunk without its last old line, which is blank, and without its last new line if that is blank too. */
function withoutLastBlank(lines: Chunk['lines']): Chunk['lines'] {
  const lastOld = lines.findLastIndex(({ mark }) => mark !== '+');
  const newest = lines.findLastIndex(({ mark }) => mark !== '-');
  const lastNew = lines[newest]?.text === '' ? newest : -1;
  return lines.flatMap((line, index) => {
    const [old, kept] = [line.mark !== '+' && index !== lastOld, line.mark !== '-' && index !== lastNew];
    return old || kept ? [{ mark: old && kept ? ' ' : old ? '-' : '+', text: line.text }] : [];
  });
}

/** The text of a file after an update's chunks. */
export function applyChunks(path: string, text: string, chunks: Chunk[]): string {
  const ending = /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';
  const whole =
    text === '' ? [] : text.split(/(?<=\n|\r(?!\n))/).map((line) => (/[\r\n]$/.test(line) ? line : line + ending));
  const find = finder(whole.map((line) => line.slice(0, line.endsWith('\r\n') ? -2 : -1)));
  const output: string[] = [];
  const appended: string[] = [];
  let cursor = 0;
  let copied = 0;
  for (const chunk of chunks) {
    if (chunk.anchor !== null) {
      cursor = find([chunk.anchor], cursor) + 1;
      if (cursor === 0) throw new PatchError(`${path} has no line "${chunk.anchor}"`);
    }
    let { lines } = chunk;
    if (oldLines(lines).length === 0) {
      appended.push(lines.map((line) => line.text + ending).join(''));
      continue;
    }
    let at = find(oldLines(lines), cursor, chunk.atEnd);
    if (at === -1 && oldLines(lines).at(-1) === '') {
      lines = withoutLastBlank(lines);
      at = find(oldLines(lines), cursor, chunk.atEnd);
    }
    if (at === -1)
      throw new PatchError(`${path} does not have the lines of the hunk that starts "${oldLines(chunk.lines)[0]}"`);
    output.push(whole.slice(copied, at).join(''));
    for (const line of lines) {
      // Context keeps the file's bytes, however loosely it matched.
      if (line.mark !== '-') output.push(line.mark === '+' ? line.text + ending : (whole[at] ?? ''));
      if (line.mark !== '+') at++;
    }
    cursor = at;
    copied = at;
  }
  return output.join('') + whole.slice(copied).join('') + appended.join('');
}
