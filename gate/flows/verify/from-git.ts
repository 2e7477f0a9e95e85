import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { Fault, InputError } from '../../base/errors/errors.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { fields, git, readObjects } from '../../base/repo/git.ts';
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

export interface GitRange {
  /** The change starts where HEAD left this ref, rather than at HEAD. */
  base?: string;
  /** It ends at the index, rather than the working tree. */
  staged?: boolean;
  /** Untracked files that are no part of it, such as the report about it. */
  except?: string[];
}

/** `before` and `after` are blob ids. What is only in the working tree has none. */
interface Row extends ChangedFile {
  before?: string;
  after?: string;
}

function forkPoint(root: string, ref: string): string {
  const ask = (args: string[]): string =>
    git(root, args, { accept: [1] })
      .toString()
      .trim();
  if (ref.includes('..'))
    throw new InputError(`the base "${oneLine(ref)}" is a range`, 'Give only its start, such as main.');
  const deepen = 'In CI, check out with `fetch-depth: 0`.';
  const commit = ask(['rev-parse', '-q', '--verify', '--end-of-options', `${ref}^{commit}`]);
  if (!commit)
    throw new InputError(`the base "${oneLine(ref)}" is not a commit here`, `Check the name, or fetch it. ${deepen}`);
  const fork = ask(['merge-base', commit, 'HEAD']);
  if (!fork)
    throw new InputError(`HEAD and "${oneLine(ref)}" have no commit in common`, `Fetch more history. ${deepen}`);
  return fork;
}

/** `git commit -a` and `git commit FILE` stage into an index of their own, which they name to their hooks. */
function gitOnStaged({ root, gitDir }: Checkout, args: string[]): Buffer {
  const named = process.env.GIT_INDEX_FILE;
  const index = named && realPath(resolve(root, named));
  if (!index || inside(gitDir, index) === null) return git(root, args);
  const env = { ...process.env, GIT_DIR: gitDir, GIT_WORK_TREE: root, GIT_INDEX_FILE: index };
  const { status, stdout, stderr } = spawnSync('git', args, { cwd: root, env, maxBuffer: 2 ** 30 });
  if (status !== 0)
    throw new Fault(`git diff failed: ${oneLine(String(stderr).trim())}`, `Check that ${index} is an index.`);
  return stdout;
}

/** Reads `--raw --numstat -z`: a record for each file, and then the counts in the same order. */
function parseRows(output: string[]): Row[] {
  const rows: Row[] = [];
  const counted = new Map<string, Row>();
  const next = output.values();
  const take = (): string => next.next().value ?? '';
  for (const record of next) {
    if (record.startsWith(':')) {
      const [, , before, after, status = ''] = record.split(' ');
      const path = take();
      const row: Row = { path, change: kindOf(status !== 'A', status !== 'D'), added: 0, removed: 0, before, after };
      if (status.startsWith('R')) {
        rows.push({ ...row, change: 'deleted', after: undefined });
        Object.assign(row, { path: take(), change: 'created', before: undefined });
      }
      rows.push(row);
      counted.set(row.path, row);
    } else {
      const [added, removed, ...name] = record.split('\t');
      const row = counted.get(name.join('\t') || (take() && take()));
      if (row) Object.assign(row, { added: Number(added) || 0, removed: Number(removed) || 0 });
    }
  }
  return rows;
}

function diskBytes(root: string, path: string): Buffer | null {
  const absolute = join(root, path);
  return (statOf(absolute)?.size ?? 0) <= MAX_READ_BYTES ? entryBytes(absolute) : null;
}

function untrackedRows(root: string, except: string[]): Row[] {
  return fields(git(root, ['ls-files', '-z', '--others', '--exclude-standard']))
    .filter((path) => path !== JOURNAL && !except.includes(path))
    .map((path) => ({ path: path.replace(/\/$/, ''), change: 'created', ...churn(null, diskBytes(root, path)) }));
}

/** The differences from HEAD or a base to the working tree, new files included, or to the index. */
export function changesFromGit(project: Project, { base: ref, staged, except = [] }: GitRange): ChangeSet {
  const { root, git: checkout } = project;
  if (!checkout)
    throw new InputError(`${root} is not in a git repository`, 'Run this inside one, or give the change with --diff.');
  const head = readHead(project).commit;
  const start = ref === undefined ? head : forkPoint(root, ref);
  const base = start ?? git(root, ['hash-object', '-t', 'tree', '--stdin'], { input: '' }).toString().trim();
  // Each flag overrides a setting by which the person's config could hide or reshape a change.
  const flags =
    '--raw --numstat -z -M --no-abbrev --no-ext-diff --no-textconv --no-relative --ignore-submodules=untracked';
  const args = ['diff', ...flags.split(' '), ...(staged ? ['--cached'] : []), base, '--'];
  const tracked = parseRows(fields(staged ? gitOnStaged(checkout, args) : git(root, args)));
  const rows = staged ? tracked : [...tracked, ...untrackedRows(root, except)];
  const blobs = new Map(tracked.map((row) => [row.path, row]));
  const read = (paths: string[], side: 'before' | 'after'): (Buffer | null)[] =>
    readObjects(
      root,
      paths.map((path) => blobs.get(path)?.[side] ?? '0'),
    );
  return {
    files: mergeFiles(rows),
    versions(paths) {
      const before = read(paths, 'before');
      const after = staged ? read(paths, 'after') : paths.map((path) => diskBytes(root, path));
      return paths.map((path, index) => ({ path, before: before[index] ?? null, after: after[index] ?? null }));
    },
    configStands:
      start === head || git(root, ['diff-tree', '-r', '--name-only', base, 'HEAD', '--', CONFIG_PATH]).length === 0,
    isOnDisk: () => !staged || gitOnStaged(checkout, ['diff', '--name-only']).length === 0,
    findings: [],
  };
}
