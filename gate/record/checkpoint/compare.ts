import { join, posix } from 'node:path';
import { lazy } from '../../base/memo.ts';
import { dirtyPaths, formOf, hasContent, LARGE_BYTES } from '../../base/repo/content-id.ts';
import { pathsBetween, readCommitted } from '../../base/repo/git/objects.ts';
import { ignoredEntries, sharingStatus } from '../../base/repo/git/status.ts';
import { type HeadMove, headMoves, readHead } from '../../base/repo/head.ts';
import { parentsOf, withParents } from '../../base/repo/paths.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { checkoutAt } from '../../base/repo/project.ts';
import { saveBlob } from '../../base/state/blobs.ts';
import { statOf } from '../../base/state/disk.ts';
import { sha256 } from '../../base/state/hash.ts';
import type { Snapshot, SnapshotFile } from '../authorship/open-calls.ts';
import { checkoutBeside } from '../session/checkouts.ts';
import { CAPS } from './caps.ts';
import { carriedOver } from './carried.ts';
import type { SavedStep } from './checkpoint-log.ts';
import { lookerIn, saveFile, stampOf } from './contents.ts';
import { looseFiles } from './loose-files.ts';
import { freeRoom } from './prune.ts';

export interface SnapshotStep extends Omit<SavedStep, 'owner' | 'arrived'> {
  /** The file is now what a pull, switch, merge, rebase or reset brought. */
  arrived: boolean;
}

export interface SnapshotChanges {
  steps: SnapshotStep[];
  /** The files in commits that were made here in the meantime. */
  committed: string[];
  /** The folders that have gone, and of which the checkpoint did not hold everything. */
  gone: string[];
}

/** For each file in a commit made here: the commit before the first that changed it, and the last. */
function commitsOf(root: string, moves: HeadMove[]): Map<string, { from: string | null; to: string }> {
  const commits = new Map<string, { from: string | null; to: string }>();
  for (const { from, to } of moves.filter(({ authored }) => authored)) {
    for (const path of pathsBetween(root, from, to)) commits.set(path, { from, ...commits.get(path), to });
  }
  return commits;
}

/** Copies files out of commits into the store, and gives their content ids. A large one, or one of very many, stays in git alone. */
function idsAt({ root, state }: Project, wanted: [path: string, commit: string | null][]): Map<string, string | null> {
  const present = wanted.filter(([, commit]) => commit !== null);
  const objects = readCommitted(
    root,
    present.map(([path, commit]) => [commit ?? '', path]),
  );
  const ids = objects.map(
    (bytes, index) =>
      bytes && (bytes.length > LARGE_BYTES || index >= CAPS.committedFiles ? sha256(bytes) : saveBlob(state, bytes)),
  );
  return new Map(present.map(([path], index) => [path, ids[index] ?? null]));
}

/** Each path as it is now. Only what has changed is read, and small files among that are stored. */
function identifyAgain(project: Project, paths: string[], saved: Map<string, SnapshotFile>): SnapshotFile[] {
  const look = lookerIn(project.root);
  const room = lazy(() => ({
    bytes: Math.min(CAPS.unnamedBytes, freeRoom(project.state)),
    files: CAPS.newFiles,
    large: false,
  }));
  return paths.map((path) => {
    const stat = look(path);
    if (!stat) return [path, null, 0];
    const [, id, , stamp] = saved.get(path) ?? [];
    if (id && stamp === stampOf(stat)) return [path, id, stat.mode];
    const absolute = absoluteOf(project, path);
    if (id && formOf(id) !== 'hash' && hasContent(absolute, id)) return [path, id, stat.mode];
    const now = saveFile(project.state, absolute, stat, room()).id;
    const isSame = id && formOf(id) !== formOf(now) && stat.size <= LARGE_BYTES && hasContent(absolute, id);
    return [path, isSame ? id : now, stat.mode];
  });
}

/** The changes in the nested repositories, with their paths from this worktree. */
function nestedChanges(project: Project, { loose }: Snapshot): Pick<SnapshotChanges, 'steps' | 'gone'>[] {
  return (loose?.nested ?? []).map(({ path: folder, tree }) => {
    const root = join(project.root, folder);
    const within = (path: string): string => posix.join(folder, path);
    const git = checkoutAt(root);
    const there = git ? checkoutBeside(project, root) : { ...project, root, git };
    const { steps, gone } = changesSince(there, git ? tree : { ...tree, head: null, loose: undefined }, true);
    return {
      steps: steps.map((step) => ({
        ...step,
        path: within(step.path),
        repository: step.commit && within(step.repository ?? ''),
      })),
      gone: git ? gone.map(within) : [folder],
    };
  });
}

/** How the worktree has changed since `earlier`. Without a reflog, `pulled` decides what a move of HEAD was. */
export function changesSince(project: Project, earlier: Snapshot, pulled: boolean): SnapshotChanges {
  return sharingStatus(() => {
    const own = changesHere(project, earlier, pulled);
    const nested = nestedChanges(project, earlier);
    // A file that the call named is watched here as well as in its own repository.
    const named = new Set(nested.length > 0 ? earlier.files.map(([path]) => path) : []);
    return {
      steps: [...own.steps, ...nested.flatMap(({ steps }) => steps.filter(({ path }) => !named.has(path)))],
      committed: own.committed,
      gone: [own, ...nested].flatMap(({ gone }) => gone),
    };
  });
}

function changesHere(project: Project, earlier: Snapshot, pulled: boolean): SnapshotChanges {
  const head = readHead(project).commit;
  const logged = project.git ? headMoves(project.git, earlier.reflog) : [];
  const moves: HeadMove[] =
    logged.length === 0 && head !== null && head !== earlier.head
      ? [{ from: earlier.head, to: head, authored: !pulled }]
      : logged;
  const commits = commitsOf(project.root, moves);
  const moved = head !== null && moves.some(({ authored }) => !authored);
  const brought = new Set(moved ? pathsBetween(project.root, earlier.head, head) : []);
  const dirty = new Set(dirtyPaths(project));
  const saved = new Map<string, SnapshotFile>(earlier.files.map((file) => [file[0], file]));
  const { loose } = earlier;
  const unlisted = new Set(loose && [...loose.rebuilt, ...loose.cut, ...loose.nested.map(({ path }) => path)]);
  // Of a file in a folder that was not listed, nobody knows whether it is new.
  const wasUnseen = (path: string): boolean =>
    !saved.has(path) && (unlisted.has('') || parentsOf(path).some((folder) => unlisted.has(folder)));
  const isFresh = (path: string): boolean => !saved.has(path) && !unlisted.has(path) && !wasUnseen(path);
  const appeared = new Set(loose && looseFiles(project, loose.submodules).files.filter(isFresh));
  const now = identifyAgain(project, [...new Set([...dirty, ...commits.keys(), ...saved.keys(), ...appeared])], saved);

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
  const uncommitted = earlier.dirty.flatMap((path) => {
    const [id, onto] = [saved.get(path)?.[1], base(path)];
    return id && onto && onto !== earlier.head ? { path, id, onto } : [];
  });
  const onlyMerged = moved && moves.every(({ authored, merges }) => authored || merges);
  const carried = onlyMerged && earlier.head ? carriedOver(project, earlier.head, uncommitted) : undefined;
  // A commit that the same command then switched away from is no longer on disk.
  const left = idsAt(
    project,
    moved ? [...commits].filter(([path]) => !dirty.has(path)).map(([path, { to }]) => [path, to]) : [],
  );

  const steps = now.map(([path, id, mode]): SnapshotStep => {
    const [, was = null, oldMode = earlier.mode] = saved.get(path) ?? [];
    const old = fromGit(path) ? (before.get(path) ?? null) : (carried?.get(path) ?? was);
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
  // Such a file comes into view when it is no longer ignored, or its own repository goes. A rewind must not take it for new.
  const changed = steps.filter(
    ({ path, before: old, after, modes }) =>
      (old !== after || modes[0] !== modes[1]) && (old !== null || !wasUnseen(path)),
  );
  const aside = [...(earlier.ignored ?? []), ...(earlier.beside ?? [])];
  const [wasIgnored, isIgnored] = [aside, project.git ? ignoredEntries(project.root) : []].map((tops) => {
    const known = new Set(tops);
    return (path: string): boolean => withParents(path).some((folder) => known.has(folder));
  });
  return {
    steps: changed.map((step) =>
      (step.before === null ? isIgnored : wasIgnored)?.(step.path) ? { ...step, ignored: true } : step,
    ),
    committed: [...commits.keys()],
    gone: (loose?.cut ?? []).filter((folder) => !statOf(join(project.root, folder))),
  };
}
