import { realpathSync, statSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import { statOf } from '../../state/disk.ts';
import { type TreeWatch, watchOf } from '../../watch.ts';
import { fields } from './process.ts';
import { git, query } from './run.ts';

// Most of the time of `git status` goes into listing folders for the files that it does not track. With a watch, that list is
// kept, and git is asked only about the names that came or went. It always checks every tracked file itself.

export interface Dirty {
  /** From the worktree's top. A nested repository comes as its folder, with a slash at the end. */
  path: string;
  untracked: boolean;
  /** The worktree differs from the index. */
  unstaged: boolean;
}

export interface WorktreeStatus {
  dirty: Dirty[];
  ignored: string[];
}

interface Kept {
  mark: number;
  /** The unwatched files that decide what is untracked, ignored or another repository, and how they were. */
  rules: string[];
  stamps: string;
  /** git's own lines for the untracked and ignored paths. */
  others: string[];
}

const MOST_ASKED = 200;
const ALL_FILES = ['-uall', '--ignored=matching'];
/** Pathspecs are plain names, whatever the caller's environment says of them. */
const BY_NAME = { GIT_LITERAL_PATHSPECS: '1', GIT_GLOB_PATHSPECS: '0', GIT_ICASE_PATHSPECS: '0' };
const kept = new WeakMap<TreeWatch, Kept>();

function linesOf(cwd: string, which: string[], pathspecs: string[] = [], variables = {}): string[] {
  const options = ['--porcelain', '-z', ...which, '--no-renames', '--ignore-submodules=all'];
  // git refuses a path outside the repository with 128, and then so will the command.
  const accept = pathspecs.length > 0 ? [128] : [];
  return fields(git(cwd, ['status', ...options, '--', ...pathspecs], { accept, variables }));
}

const isOther = (line: string): boolean => line[0] === '?' || line[0] === '!';
const pathIn = (line: string): string => line.slice(3).replace(/\/$/, '');

const statusFrom = (lines: string[]): WorktreeStatus => ({
  dirty: lines
    .filter((line) => line[0] !== '!')
    .map((line) => ({ path: line.slice(3), untracked: line[0] === '?', unstaged: line[1] !== ' ' })),
  ignored: lines.filter((line) => line[0] === '!').map(pathIn),
});

export const askGit = (cwd: string, pathspecs: string[]): WorktreeStatus =>
  statusFrom(linesOf(cwd, ALL_FILES, pathspecs));

/** The files that git's config names: its lists of ignored paths, and the configs that it includes. */
function namedInConfig(root: string): string[] {
  const keys = '^(core\\.excludesfile|include(if\\..*)?\\.path)$';
  const output = fields(git(root, ['config', '-z', '--show-origin', '--path', '--get-regexp', keys], { accept: [1] }));
  return output.flatMap((entry, at) => {
    if (at % 2 === 0) return [];
    const [origin, path] = [output[at - 1]?.replace(/^file:/, '') ?? '', entry.slice(entry.indexOf('\n') + 1)];
    return entry.startsWith('include') ? resolve(root, dirname(origin), path) : path;
  });
}

/** Null if git does not take the folder for the top of a worktree, though it has a `.git`. */
function ruleFiles(root: string): string[] | null {
  const { HOME = '', XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM } = process.env;
  const names = ['index', 'config', 'config.worktree', 'info/exclude'].flatMap((name) => ['--git-path', name]);
  const [top, ...own] = query(root, 'rev-parse', '--show-toplevel', ...names);
  if (top !== realpathSync(root)) return null;
  return [
    ...own,
    ...['config', 'ignore'].map((name) => join(XDG_CONFIG_HOME || join(HOME, '.config'), 'git', name)),
    GIT_CONFIG_GLOBAL || join(HOME, '.gitconfig'),
    GIT_CONFIG_SYSTEM || '/etc/gitconfig',
    ...namedInConfig(root),
  ].map((path) => resolve(root, path));
}

/** It follows links, which is how people keep such files. */
function stampOf(path: string): string {
  try {
    const stat = statSync(path, { throwIfNoEntry: false });
    return stat ? `${stat.ino}:${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}` : '';
  } catch {
    return '';
  }
}

const stampsOf = (paths: string[]): string[] => [
  JSON.stringify(Object.entries(process.env).filter(([name]) => /^(HOME$|XDG_CONFIG|GIT_CONFIG)/.test(name))),
  ...paths.map(stampOf),
];

/** The kept lines, brought up to date for these paths. */
function othersNow(root: string, { others }: Kept, changed: string[], tracked: string[]): string[] {
  const stats = new Map(changed.map((path) => [path, statOf(join(root, path))]));
  const files = new Set([...tracked.filter((line) => line[0] !== 'D'), ...others].map((line) => line.slice(3)));
  // A file is tracked, untracked or ignored by its name alone.
  const isKnown = (path: string): boolean => files.has(path) && stats.get(path)?.isFile() === true;
  const unknown = new Set(changed.filter((path) => !isKnown(path)));
  if (unknown.size === 0) return others;
  const asked = [...unknown].filter((path) => stats.get(path));
  return [
    ...others.filter((line) => !unknown.has(pathIn(line))),
    ...(asked.length > 0 ? linesOf(root, ALL_FILES, asked, BY_NAME).filter(isOther) : []),
  ].sort((a, b) => (a.slice(3) < b.slice(3) ? -1 : 1));
}

/** The status of a whole worktree, asked from any folder in it. */
export function wholeStatus(cwd: string): WorktreeStatus {
  const watch = watchOf(cwd);
  if (!watch) return askGit(cwd, []);
  const last = kept.get(watch);
  const changed = last && last.stamps === stampsOf(last.rules).join() ? watch.changedSince(last.mark) : null;
  const mark = watch.mark();
  if (
    last &&
    changed &&
    changed.length <= MOST_ASKED &&
    !changed.some((path) => posix.basename(path) === '.gitignore')
  ) {
    const tracked = linesOf(cwd, ['-uno']);
    const others = othersNow(cwd, last, changed, tracked);
    kept.set(watch, { ...last, mark, others });
    return statusFrom([...tracked, ...others]);
  }
  const rules = ruleFiles(cwd);
  if (!rules) return askGit(cwd, []);
  const stamps = stampsOf(rules);
  const lines = linesOf(cwd, ALL_FILES);
  const status = statusFrom(lines);
  const nested = status.dirty.flatMap(({ path }) => (path.endsWith('/') ? path.slice(0, -1) : []));
  const gitFolders = nested.map((path) => join(cwd, path, '.git'));
  kept.set(watch, {
    mark,
    rules: [...rules, ...gitFolders],
    stamps: [...stamps, ...gitFolders.map(stampOf)].join(),
    others: lines.filter(isOther),
  });
  watch.watchAllBut([...status.ignored, ...nested]);
  return status;
}
