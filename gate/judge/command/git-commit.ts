import { join, posix, resolve } from 'node:path';
import { isSecretFile } from '../../base/repo/file-kind.ts';
import { trackedAmong } from '../../base/repo/git/files.ts';
import { blobSizes } from '../../base/repo/git/objects.ts';
import { existingAmong } from '../../base/repo/git/refs.ts';
import {
  encryptedAmong,
  ignorableAmong,
  matchedBy,
  stagedObjects,
  type Tree,
  unstagedFiles,
  untrackedFiles,
} from '../../base/repo/git/staging.ts';
import { inside, realPath } from '../../base/repo/paths.ts';
import { checkoutAt, findCheckout } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import type { GitStep, Outgoing, PendingFile } from '../../parse/shell/core/effect.ts';
import { stepsAt } from './git-push-plan.ts';
import { type Cargo, newLeaks, type Scan, scan } from './leaks.ts';
import { cargoOf, pendingBefore } from './pending-files.ts';

// The index is followed through the command line, from what is staged now to what the commit takes.

/** Matches paths that git cannot be asked about, because they are not there yet. A `*` matches a slash too, as in git. */
function pathspecMatcher(root: string, cwd: string, pathspecs: string[]): (path: string) => boolean {
  const specs = pathspecs.map((text) => {
    const [, magic = '', rest = ''] = /^(:\(.*?\)|:[/!^]*)?(.*)/s.exec(text) ?? [];
    const name = inside(root, resolve(/\/|top/.test(magic) ? root : cwd, rest)) ?? '..';
    const source = name.replace(/\*+|\W/g, (part) => (part[0] === '*' ? '.*' : part === '?' ? '.' : `\\${part}`));
    const pattern = new RegExp(name === '' || source.split('.*').length > 5 ? '' : `^${source}(/|$)`, 's');
    return { excludes: /[!^]|exclude/.test(magic), pattern };
  });
  const wanted = specs.filter(({ excludes }) => !excludes);
  return (path) =>
    (wanted.length === 0 || wanted.some(({ pattern }) => pattern.test(path))) &&
    !specs.some(({ excludes, pattern }) => excludes && pattern.test(path));
}

/** Those of the paths that the lines which the command line adds to a `.gitignore` leave alone. */
function stillUnignored(root: string, paths: string[], pending: PendingFile[]): string[] {
  return pending.reduce((left, { path, text }) => {
    const name = inside(root, path);
    if (name === null || posix.basename(name) !== '.gitignore' || !text) return left;
    const folder = name.slice(0, -'.gitignore'.length);
    const ignored = matchedBy(
      text,
      left.flatMap((file) => (file.startsWith(folder) ? file.slice(folder.length) : [])),
    );
    return left.filter((file) => !file.startsWith(folder) || !ignored.has(file.slice(folder.length)));
  }, paths);
}

interface CommitTree extends Tree {
  /** The command line makes it with `git clone` or `git worktree add`. */
  cloned: boolean;
}

/** The paths that each `git add` takes. Every later commit of the command line goes through it again, and git is asked once. */
const taken = new WeakMap<GitStep, string[]>();

class Index {
  /** What differs from HEAD. */
  readonly files = new Map<string, Cargo>();
  /** What an earlier step took out, and whether it is still tracked. To git, asked now, it looks staged. */
  private readonly dropped = new Map<string, boolean>();

  constructor(
    private readonly tree: CommitTree,
    private readonly pending: PendingFile[],
    staged: Map<string, string>,
  ) {
    const sizes = blobSizes(tree.root, [...staged.values()]);
    for (const [path, object] of staged)
      if (sizes.has(object)) this.files.set(path, { path, object, size: sizes.get(object) ?? 0 });
  }

  /** Paths that only the running shell knows could be any that git does not ignore. */
  private pathsOf({ cwd: folder, names, flags = [] }: GitStep, pending: PendingFile[]): string[] {
    const { tree, files, dropped } = this;
    const { root } = tree;
    const [cwd, pathspecs] = [realPath(folder), names ?? []];
    const forced = flags.includes('force') && names !== null;
    const exists = statOf(cwd) !== null;
    const matches = pathspecMatcher(root, cwd, pathspecs);
    const changed = [...pending.flatMap(({ path }) => inside(root, path) || []), ...files.keys(), ...dropped.keys()];
    const unlisted = [...new Set(changed)].filter(matches);
    const known = new Set(tree.fresh || pending.length === 0 ? [] : trackedAmong(root, []));
    // Of a checkout that is not there yet, any file may be tracked that is not a secret one.
    const isKnown = (path: string): boolean => known.has(path) || (tree.cloned && !isSecretFile(path));
    const isTracked = (path: string): boolean => files.has(path) || (dropped.get(path) ?? isKnown(path));
    const modified = exists ? unstagedFiles(tree, cwd, pathspecs).filter((path) => dropped.get(path) !== false) : [];
    const tracked = [...modified, ...unlisted.filter(isTracked)];
    const others = unlisted.filter((path) => !isTracked(path));
    const newFiles = (): string[] => {
      const listed = exists ? untrackedFiles(tree, cwd, pathspecs, forced) : [];
      if (forced) return [...listed, ...others];
      const ignored = statOf(root) ? ignorableAmong(tree, others) : new Set();
      return stillUnignored(root, [...listed, ...others.filter((path) => !ignored.has(path))], pending);
    };
    return [...tracked, ...(flags.includes('tracked') ? [] : newFiles())];
  }

  add(step: GitStep): void {
    const { tree, files } = this;
    const pending = pendingBefore(this.pending, step.at);
    const paths = taken.get(step) ?? this.pathsOf(step, pending);
    taken.set(step, paths);
    for (const path of paths) {
      const cargo = cargoOf(path, join(tree.root, path), pending);
      if (cargo) files.set(path, cargo);
      else files.delete(path);
    }
  }

  drop({ cwd, names, flags = [] }: GitStep): void {
    const { tree, files, dropped } = this;
    const paths = names === null ? [] : [...files.keys()].filter(pathspecMatcher(tree.root, realPath(cwd), names));
    const stay = tree.fresh || paths.length === 0 || flags.includes('remove') ? [] : paths;
    const inHead = new Set(
      stay.length > 0
        ? existingAmong(
            tree.root,
            stay.map((path) => `HEAD:${path}`),
          )
        : [],
    );
    for (const path of paths) {
      files.delete(path);
      dropped.set(path, inHead.has(`HEAD:${path}`));
    }
  }
}

/** The worktree that a commit is made in. Null if there is none. */
function treeOf(cwd: string, steps: GitStep[]): CommitTree | null {
  const start = steps.findLast(({ kind, cwd: folder }) => kind === 'start' && !checkoutAt(realPath(folder)));
  if (start) return { root: realPath(start.cwd), fresh: true, cloned: !start.flags?.includes('init') };
  const root = findCheckout(cwd)?.root;
  return root === undefined ? null : { root, fresh: false, cloned: false };
}

/** The secrets that a commit would add to what HEAD has. */
export function scanCommit(cwd: string, { names, flags, after, pending, text = '' }: Outgoing): Scan {
  const steps = stepsAt(cwd, after);
  const tree = treeOf(cwd, steps);
  if (!tree) return { leaks: [], unread: [] };
  const { root, fresh } = tree;
  const staged = fresh ? new Map<string, string>() : stagedObjects(root);
  // What a merge brings is the other branch's.
  if (!fresh && statOf(join(findCheckout(root)?.gitDir ?? root, 'MERGE_HEAD'))) {
    const own = stagedObjects(root, 'MERGE_HEAD');
    for (const path of staged.keys()) if (!own.has(path)) staged.delete(path);
  }
  const index = new Index(tree, pending, staged);
  for (const step of steps) {
    if (step.kind === 'add') index.add(step);
    else if (step.kind === 'unstage') index.drop(step);
  }
  if (flags.includes('all') || names?.length !== 0) index.add({ kind: 'add', cwd, names, flags: ['tracked'] });
  const isTaken = pathspecMatcher(root, cwd, flags.includes('include') ? [] : (names ?? []));

  const { leaks, unread } = scan(root, [
    { path: 'its message', size: text.length, text },
    ...[...index.files.values()].filter(({ path }) => isTaken(path)),
  ]);
  if (leaks.length === 0 || !statOf(root)) return { leaks, unread };
  const encrypted = encryptedAmong(
    tree,
    leaks.flatMap(({ cargo }) => (cargo.object ? [] : cargo.path)),
  );
  const parents = fresh ? [] : existingAmong(root, ['HEAD', 'MERGE_HEAD']);
  return {
    leaks: newLeaks(
      root,
      parents,
      leaks.filter(({ cargo }) => !encrypted.has(cargo.path)),
    ),
    unread,
  };
}
