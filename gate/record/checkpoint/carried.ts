import { formOf, LARGE_BYTES } from '../../base/repo/content-id.ts';
import { mergeTexts } from '../../base/repo/git/merge.ts';
import { readCommitted } from '../../base/repo/git/objects.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBlob, saveBlob } from '../../base/state/blobs.ts';

/** Each takes a git process. */
const MAX_FILES = 50;

/** A file that had uncommitted work, with the content `id`, before HEAD went on to the commit `onto`. */
interface Uncommitted {
  path: string;
  id: string;
  onto: string;
}

/**
 * What each file holds once its uncommitted work is carried from the commit `from` over a pull, as a stash and its pop do. A
 * call's change starts from that content, so that the lines which the pull brought are not the session's. A file whose work
 * conflicts with them is left out.
 */
export function carriedOver({ root, state }: Project, from: string, all: Uncommitted[]): Map<string, string> {
  const files = all.filter(({ id }) => formOf(id) === 'hash').slice(0, MAX_FILES);
  const committed = readCommitted(
    root,
    files.flatMap(({ path, onto }): [string, string][] => [
      [from, path],
      [onto, path],
    ]),
  );
  const isText = (bytes?: Buffer | null): bytes is Buffer =>
    Boolean(bytes && bytes.length <= LARGE_BYTES && !bytes.includes(0));
  return new Map(
    files.flatMap(({ path, id }, index) => {
      const [work, base, pulled] = [readBlob(state, id), committed[2 * index], committed[2 * index + 1]];
      const merged = isText(work) && isText(base) && isText(pulled) && mergeTexts(work, base, pulled);
      return merged ? [[path, saveBlob(state, merged)] as const] : [];
    }),
  );
}
