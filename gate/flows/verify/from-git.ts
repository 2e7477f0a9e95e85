import { join, resolve } from 'node:path';
import { InputError } from '../../base/errors/errors.ts';
import { lazy } from '../../base/memo.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { differsBetween, diffFrom, emptyTree } from '../../base/repo/git/async/diff.ts';
import { worktreeFiles } from '../../base/repo/git/async/files.ts';
import { forkFromHead, resolveCommit } from '../../base/repo/git/async/history.ts';
import { readObjects } from '../../base/repo/git/objects.ts';
import type { NamedIndex } from '../../base/repo/git/process.ts';
import { unstagedFiles } from '../../base/repo/git/status.ts';
import { readHead } from '../../base/repo/head.ts';
import { inside, realPath } from '../../base/repo/paths.ts';
import type { Checkout, Project } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { oneLine } from '../../base/text/printable.ts';
import { JOURNAL } from '../../record/authorship/state-names.ts';
import { churn } from '../../record/model/churn.ts';
import { CONFIG_PATH } from '../../record/policy/config.ts';
import type { ChangedFile } from '../../record/session/changes.ts';
import { type ChangeSet, kindOf, mergeFiles } from './change-set.ts';

const MAX_READ_BYTES = 16 * 2 ** 20;

interface GitRange {
  /** The change starts where HEAD left this ref, rather than at HEAD. */
  base?: string;
  /** It ends at the index, rather than the working tree. */
  staged?: boolean;
  /** Untracked files that are no part of it, such as the report about it. */
  except?: string[];
}

async function forkPoint(root: string, ref: string): Promise<string> {
  if (ref.includes('..'))
    throw new InputError(`the base "${oneLine(ref)}" is a range`, 'Give only its start, such as main.');
  const deepen = 'In CI, check out with `fetch-depth: 0`.';
  const commit = await resolveCommit(root, ref);
  if (!commit)
    throw new InputError(`the base "${oneLine(ref)}" is not a commit here`, `Check the name, or fetch it. ${deepen}`);
  const fork = await forkFromHead(root, commit);
  if (!fork)
    throw new InputError(`HEAD and "${oneLine(ref)}" have no commit in common`, `Fetch more history. ${deepen}`);
  return fork;
}

/** `git commit -a` and `git commit FILE` stage into an index of their own, which they name to their hooks. */
function indexOfCommit({ root, gitDir }: Checkout): NamedIndex | undefined {
  const named = process.env.GIT_INDEX_FILE;
  const file = named && realPath(resolve(root, named));
  return file && inside(gitDir, file) !== null ? { file, gitDir } : undefined;
}

function diskBytes(root: string, path: string): Buffer | null {
  const absolute = join(root, path);
  return (statOf(absolute)?.size ?? 0) <= MAX_READ_BYTES ? entryBytes(absolute) : null;
}

function untrackedFiles(root: string, paths: string[], except: string[]): ChangedFile[] {
  return paths
    .filter((path) => path !== JOURNAL && !except.includes(path))
    .map((path) => ({ path: path.replace(/\/$/, ''), change: 'created', ...churn(null, diskBytes(root, path)) }));
}

/** The differences from HEAD or a base to the working tree, new files included, or to the index. */
export async function changesFromGit(
  project: Project,
  { base: ref, staged, except = [] }: GitRange,
): Promise<ChangeSet> {
  const { root, git: checkout } = project;
  if (!checkout)
    throw new InputError(`${root} is not in a git repository`, 'Run this inside one, or give the change with --diff.');
  const head = readHead(project).commit;
  const start = ref === undefined ? head : await forkPoint(root, ref);
  const base = start ?? (await emptyTree(root));
  const index = staged ? indexOfCommit(checkout) : undefined;
  const tracked = await diffFrom(root, base, { staged, index });
  const files = tracked.map(
    ({ path, existed, exists, added, removed }): ChangedFile => ({
      path,
      change: kindOf(existed, exists),
      added,
      removed,
    }),
  );
  const blobs = new Map(tracked.map((row) => [row.path, row]));
  const untracked = await worktreeFiles(root, 'untracked');
  const unstaged = lazy(() => (staged ? unstagedFiles(root, index) : []));
  const read = (paths: string[], side: 'before' | 'after'): (Buffer | null)[] =>
    readObjects(
      root,
      paths.map((path) => blobs.get(path)?.[side] ?? '0'),
    );
  return {
    files: mergeFiles(staged ? files : [...files, ...untrackedFiles(root, untracked, except)]),
    versions(paths) {
      const before = read(paths, 'before');
      const after = staged ? read(paths, 'after') : paths.map((path) => diskBytes(root, path));
      return paths.map((path, at) => ({ path, before: before[at] ?? null, after: after[at] ?? null }));
    },
    configStands: start === head || !(await differsBetween(root, base, 'HEAD', CONFIG_PATH)),
    isBranch: ref !== undefined,
    isOnDisk: () => unstaged().length === 0,
    apartFromDisk() {
      const contents = readObjects(
        root,
        unstaged().map(({ id }) => id),
      );
      const held = unstaged().flatMap(({ path }, at) => {
        const bytes = contents[at];
        return bytes ? { path, before: bytes, after: bytes } : [];
      });
      return { held, absent: staged ? untracked : [] };
    },
    findings: [],
  };
}
