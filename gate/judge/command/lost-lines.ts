import { isBinary } from '../../base/text/decode.ts';

/** Comparing lines in pairs is quadratic, so no more than this many on either side are. */
const MAX_COMPARED = 1000;
/** This many lost lines in a row are a loss, however much of the work around them is left. */
const STRETCH = 3;

/** Such a line is there to be replaced. */
const PLACEHOLDER = /\b(TODO|FIXME|XXX)\b/;

/**
 * A text's lines, each as its tokens with spaces between. Lines that have none are left out. A token is what a formatter leaves
 * alone: a word or an operator, but not a space, quote, bracket or comma.
 */
export function tokenLines(bytes: Buffer | null | undefined): string[] {
  if (!bytes || isBinary(bytes)) return [];
  return bytes
    .toString()
    .split('\n')
    .flatMap((line) => line.match(/[\p{L}\p{N}_$]+|[<>=!&|+*/%?^-]/gu)?.join(' ') ?? []);
}

export function without(lines: string[], ...others: string[][]): string[] {
  const known = new Set(others.flat());
  return lines.filter((line) => !known.has(line));
}

const wordsIn = (lines: string[]): Set<string> =>
  new Set(lines.flatMap((line) => line.split(' ')).filter((token) => /[\p{L}\p{N}_$]/u.test(token)));

const shared = (words: Set<string>, others: Set<string>): number =>
  [...words].filter((word) => others.has(word)).length;

/** The old lines that new ones are edits of. A new line has one at most: the first that is most like it, if they are more alike than not. */
function editedAmong(old: string[], fresh: string[]): Set<string> {
  const candidates = old.slice(0, MAX_COMPARED).map((line) => ({ line, words: wordsIn([line]) }));
  return new Set(
    fresh.slice(0, MAX_COMPARED).flatMap((text) => {
      const own = wordsIn([text]);
      let best: { line?: string; likeness: number } = { likeness: 0.5 };
      for (const { line, words } of candidates) {
        const likeness = (2 * shared(own, words)) / (own.size + words.size);
        if (likeness > best.likeness) best = { line, likeness };
      }
      return best.line ?? [];
    }),
  );
}

/** The runs of neighbouring lines for which `test` holds. */
function runsOf(lines: string[], test: (line: string) => boolean): string[][] {
  const runs: string[][] = [[]];
  for (const line of lines) {
    if (test(line)) runs.at(-1)?.push(line);
    else if (runs.at(-1)?.length) runs.push([]);
  }
  return runs;
}

/** A file that was replaced, as `tokenLines` gives its versions. */
export interface Replaced {
  committed: string[];
  before: string[];
  after: string[];
  /** The lines of `before` that are someone's uncommitted work. */
  theirs: string[];
  /** Lines that were written in other places, to which theirs may have moved. */
  elsewhere: string[];
}

/** How many of their lines are gone: not kept, reformatted, edited or moved. A few that go in a rework of the rest do not count. */
export function lostLines({ committed, before, after, theirs, elsewhere }: Replaced): number {
  const text = ` ${[...after, '\n', ...elsewhere].join(' ')} `;
  const missing = without(theirs, after)
    .slice(0, MAX_COMPARED)
    .filter((line) => !PLACEHOLDER.test(line) && !text.includes(` ${line} `));
  // Going back to a committed line, or editing that one, is no edit of theirs.
  const fresh = [...without(after, before, committed), ...elsewhere];
  const edited = editedAmong([...missing, ...without([...before, ...committed], after, missing)], fresh);
  const [common, written] = [wordsIn([...without(before, theirs), ...committed]), wordsIn(fresh)];
  const isReworded = (line: string): boolean => {
    const own = new Set([...wordsIn([line])].filter((word) => !common.has(word)));
    return own.size > 0 && shared(own, written) >= own.size / 2;
  };
  const gone = new Set(missing.filter((line) => !edited.has(line) && !isReworded(line)));
  const isGone = (line: string): boolean => gone.has(line);
  const work = new Set(theirs);
  return runsOf(before, (line) => work.has(line)).flatMap((block) => {
    const lost = block.filter(isGone);
    return lost.length > block.length / 2 || runsOf(block, isGone).some((run) => run.length >= STRETCH) ? lost : [];
  }).length;
}
