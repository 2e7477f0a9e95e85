import { pathsBetween, readObjects } from '../../base/repo/git/objects.ts';
import { type HeadMove, headMoves, readHead } from '../../base/repo/head.ts';
import type { Project } from '../../base/repo/project.ts';
import { saveBlob } from '../../base/state/blobs.ts';
import { sha256 } from '../../base/state/hash.ts';
import type { Snapshot, SnapshotFile } from '../authorship/open-calls.ts';
import { dirtyPaths } from '../session/content-id.ts';
import { CAPS } from './caps.ts';
import type { SavedStep } from './checkpoint-log.ts';
import { identify } from './contents.ts';

export interface SnapshotStep extends Omit<SavedStep, 'owner'> {
  /** The file is now what a pull, switch, merge, rebase or reset brought. */
  arrived: boolean;
}

export interface SnapshotChanges {
  steps: SnapshotStep[];
  /** The files in commits that were made here in the meantime. */
  committed: string[];
}

/** For each file in a commit made here: the commit before the first that changed it, and the last. */
function commitsOf(root: string, moves: HeadMove[]): Map<string, { from: string | null; to: string }> {
  const commits = new Map<string, { from: string | null; to: string }>();
  for (const { from, to } of moves.filter(({ authored }) => authored)) {
    for (const path of pathsBetween(root, from, to)) commits.set(path, { from, ...commits.get(path), to });
  }
  return commits;
}

/** Copies files out of commits into the store, and gives their content ids. A large one stays in git alone. */
function idsAt({ root, state }: Project, wanted: [path: string, commit: string | null][]): Map<string, string | null> {
  const present = wanted.filter(([, commit]) => commit !== null);
  const objects = readObjects(
    root,
    present.map(([path, commit]) => `${commit}:${path}`),
  );
  const ids = objects.map((bytes) => bytes && (bytes.length > CAPS.fileBytes ? sha256(bytes) : saveBlob(state, bytes)));
  return new Map(present.map(([path], index) => [path, ids[index] ?? null]));
}

/** How the worktree has changed since `earlier`. Without a reflog, `pulled` decides what a move of HEAD was. */
export function changesSince(project: Project, earlier: Snapshot, pulled: boolean): SnapshotChanges {
  const head = readHead(project).commit;
  const logged = project.git ? headMoves(project.git, earlier.reflog) : [];
  const moves =
    logged.length === 0 && head !== null && head !== earlier.head
      ? [{ from: earlier.head, to: head, authored: !pulled }]
      : logged;
  const commits = commitsOf(project.root, moves);
  const moved = head !== null && moves.some(({ authored }) => !authored);
  const brought = new Set(moved ? pathsBetween(project.root, earlier.head, head) : []);
  const dirty = new Set(dirtyPaths(project));
  const saved = new Map<string, SnapshotFile>(earlier.files.map((file) => [file[0], file]));
  const now = identify(project, [...new Set([...dirty, ...commits.keys(), ...saved.keys()])]);

  // A file is compared with the commit that it was last checked out from, so that what a pull brought stays out.
  const base = (path: string): string | null =>
    commits.has(path) ? (commits.get(path)?.from ?? null) : brought.has(path) ? head : earlier.head;
  const wasDirty = new Set(earlier.dirty);
  const fromGit = (path: string): boolean =>
    !saved.has(path) ||
    (moved && !wasDirty.has(path) && base(path) !== earlier.head && (commits.has(path) || dirty.has(path)));
  const before = idsAt(
    project,
    now.filter(([path]) => fromGit(path)).map(([path]) => [path, base(path)]),
  );
  // A commit that the same command then switched away from is no longer on disk.
  const left = idsAt(
    project,
    moved ? [...commits].filter(([path]) => !dirty.has(path)).map(([path, { to }]) => [path, to]) : [],
  );

  const steps = now.map(([path, id, mode]): SnapshotStep => {
    const [, was = null, oldMode = earlier.mode] = saved.get(path) ?? [];
    const old = fromGit(path) ? (before.get(path) ?? null) : was;
    const after = left.has(path) ? (left.get(path) ?? null) : id;
    return {
      path,
      before: old,
      after,
      modes: [old === null ? 0 : oldMode || earlier.mode, after === null ? 0 : mode || earlier.mode],
      commit: (old !== null && fromGit(path) && base(path)) || undefined,
      arrived: brought.has(path) && !dirty.has(path) && !commits.has(path),
    };
  });
  return {
    steps: steps.filter(({ before: old, after, modes }) => old !== after || modes[0] !== modes[1]),
    committed: [...commits.keys()],
  };
}
