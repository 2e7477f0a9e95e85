import type { Break } from '../../parse/graph/break.ts';
import { tailOf } from '../transcript/tail.ts';

/** About as much of a long session as its model still has in view. */
const RECENT_BYTES = 2 ** 20;
const MAX_FILES = 200;

/** Whether a search has lately shown the agent each of these files with its use, as `path:...symbol` on one line. */
export function hasSeenUses(transcript: string | null, breaks: Break[]): boolean {
  const uses = new Map(breaks.map(({ path, symbol }) => [path, symbol.split(/[.#]/).at(-1) ?? symbol]));
  if (transcript === null || uses.size > MAX_FILES) return false;
  const text = tailOf(transcript, RECENT_BYTES);
  return [...uses].every(([path, name]) =>
    text
      .split(`${path}:`)
      .slice(1)
      // A transcript is JSON, in which a line of output ends with the two characters `\n`.
      .some((rest) =>
        rest
          .slice(0, 400)
          .split(/\\n|\n/, 1)[0]
          ?.includes(name),
      ),
  );
}
