import { join } from 'node:path';
import { cached } from '../../base/memo.ts';
import { dirtyPaths, hasContent } from '../../base/repo/content-id.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { isSource } from '../../base/repo/file-kind.ts';
import { pathsBetween, readObjects } from '../../base/repo/git/objects.ts';
import { isBranchTip } from '../../base/repo/git/refs.ts';
import { readHead } from '../../base/repo/head.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import { withLf } from '../../base/text/decode.ts';
import { isCosmetic } from '../evidence/cosmetic.ts';
import { bearsOn } from '../runs/extent.ts';
import { isLater, type SourceEdit } from '../runs/run.ts';
import type { HeadStep, WatchedRun } from './watched-runs.ts';

/** The source file that has changed since a run, or null if the run still stands. `matters` narrows the question. */
export type Staleness = (run: WatchedRun, matters?: (path: string) => boolean) => string | null;

/** Without the tree that a run saw, the order of the calls decides. */
export const byOrder =
  (lastEdit: SourceEdit | null): Staleness =>
  (run, matters = () => true) =>
    (lastEdit ? [lastEdit, ...(lastEdit.earlier ?? [])] : []).find(
      (edit) => isLater(edit, run) && bearsOn(run, edit.path) && matters(edit.path),
    )?.path ?? null;

function differs(path: string, before: Buffer | null, after: Buffer | null): boolean {
  if (!before || !after) return before !== after;
  return !withLf(before).equals(withLf(after)) && !isCosmetic(path, before, after);
}

/**
 * The source files with more than cosmetic changes since a run. Each costs a parse, so they come one at a time.
 * With `left`, the files that are not dirty are taken from that commit.
 */
export function* changedSince(
  project: Project,
  tree: NonNullable<WatchedRun['tree']>,
  dirty: string[],
  left?: string,
  matters: (path: string) => boolean = () => true,
): Generator<string, undefined> {
  const { root, state } = project;
  const head = left ?? readHead(project).commit;
  const then = new Map(tree.files);
  const moved = head !== null && head !== tree.head ? pathsBetween(root, tree.head, head) : [];
  const paths = [...new Set([...then.keys(), ...dirty, ...moved])]
    .filter((path) => isSource(path) && matters(path))
    .filter((path) => !then.has(path) || !hasContent(join(root, path), then.get(path) ?? null));
  const committed = tree.head
    ? readObjects(
        root,
        paths.map((path) => `${tree.head}:${path}`),
      )
    : [];
  const there = left
    ? readObjects(
        root,
        paths.map((path) => `${left}:${path}`),
      )
    : [];
  for (const [index, path] of paths.entries()) {
    const [id, inHead] = [then.get(path), committed[index] ?? null];
    const after = left && !dirty.includes(path) ? (there[index] ?? null) : entryBytes(join(root, path));
    // Tidying away a scratch script, which was never committed, does not call for another run.
    if (after === null && inHead === null) continue;
    if (differs(path, id === undefined ? inHead : id === null ? null : readBlob(state, id), after)) yield path;
  }
}

/** The tip of the branch that the session worked on, if it has since gone back to where it began. */
function branchLeft(project: Project, heads: HeadStep[]): string | undefined {
  const moves = heads.filter(({ root, from, to }) => root === project.root && from !== to);
  const [home, last] = [moves[0]?.from, moves.at(-1)];
  if (!last?.from || last.to !== home || readHead(project).commit !== home) return undefined;
  return isBranchTip(project.root, last.from) ? last.from : undefined;
}

/** Compares the tree that a run saw with the tree now, whoever changed it. */
export function byTree(project: Project, lastEdit: SourceEdit | null, heads: HeadStep[] = []): Staleness {
  let dirty: string[] | undefined;
  const known = new Map<string, string | null>();
  return (run, only) => {
    const { tree } = run;
    if (tree?.root !== project.root) return byOrder(lastEdit)(run, only);
    const matters = (path: string): boolean => bearsOn(run, path) && (only?.(path) ?? true);
    const find = (): string | null => {
      dirty ??= dirtyPaths(project);
      const changed = changedSince(project, tree, dirty, undefined, matters).next().value ?? null;
      // The claim is then about that branch.
      const left = changed === null ? undefined : branchLeft(project, heads);
      return left && changedSince(project, tree, dirty, left, matters).next().done ? null : changed;
    };
    return only ? find() : cached(known, `${run.call_id} ${run.language && run.kind + run.language}`, find);
  };
}
