import { join } from 'node:path';
import { isCosmetic } from '../evidence/cosmetic.ts';
import { entryBytes } from '../project/entry.ts';
import { isSource } from '../project/file-kind.ts';
import { pathsBetween, readObjects } from '../project/git.ts';
import { readHead } from '../project/head.ts';
import type { Project } from '../project/project.ts';
import { dirtyPaths, hasContent } from '../session/tree.ts';
import { readBlob } from '../state/blobs.ts';
import { withLf } from '../text/decode.ts';
import { type Edit, isLater } from './run.ts';
import type { WatchedRun } from './watch.ts';

/** The source file that has changed since a run, or null if the run still stands. */
export type Staleness = (run: WatchedRun) => string | null;

/** Without the tree that a run saw, the order of the calls decides. */
export const byOrder =
  (lastEdit: Edit | null): Staleness =>
  (run) =>
    lastEdit && isLater(lastEdit, run) ? lastEdit.path : null;

function differs(path: string, before: Buffer | null, after: Buffer | null): boolean {
  if (!before || !after) return before !== after;
  return !withLf(before).equals(withLf(after)) && !isCosmetic(path, before, after);
}

/** The source files with more than cosmetic changes since a run. Each costs a parse, so they come one at a time. */
export function* changedSince(
  project: Project,
  tree: NonNullable<WatchedRun['tree']>,
  dirty: string[],
): Generator<string, undefined> {
  const { root, state } = project;
  const head = readHead(project).commit;
  const then = new Map(tree.files);
  const moved = head !== null && head !== tree.head ? pathsBetween(root, tree.head, head) : [];
  const paths = [...new Set([...then.keys(), ...dirty, ...moved])]
    .filter(isSource)
    .filter((path) => !then.has(path) || !hasContent(join(root, path), then.get(path) ?? null));
  const committed = tree.head
    ? readObjects(
        root,
        paths.map((path) => `${tree.head}:${path}`),
      )
    : [];
  for (const [index, path] of paths.entries()) {
    const [id, inHead, after] = [then.get(path), committed[index] ?? null, entryBytes(join(root, path))];
    // Tidying away a scratch script, which was never committed, does not call for another run.
    if (after === null && inHead === null) continue;
    if (differs(path, id === undefined ? inHead : id === null ? null : readBlob(state, id), after)) yield path;
  }
}

/** Compares the tree that a run saw with the tree now, whoever changed it. */
export function byTree(project: Project, lastEdit: Edit | null): Staleness {
  let dirty: string[] | undefined;
  const known = new Map<string, string | null>();
  return (run) => {
    if (run.tree?.root !== project.root) return byOrder(lastEdit)(run);
    dirty ??= dirtyPaths(project);
    if (!known.has(run.call_id)) known.set(run.call_id, changedSince(project, run.tree, dirty).next().value ?? null);
    return known.get(run.call_id) ?? null;
  };
}
