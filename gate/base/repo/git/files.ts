import { resolve } from 'node:path';
import { namesIn } from '../../text/byte-names.ts';
import { fields } from './process.ts';
import { git } from './run.ts';

const listing = (root: string, ...args: string[]): string[] => fields(git(root, ['ls-files', '-z', ...args]));

const trackedFiles = (root: string): string[] => listing(root);

/** The tracked files that git's patterns match as seen from `cwd`, named from the worktree's top. */
export const trackedAmong = (cwd: string, pathspecs: string[]): string[] =>
  // git refuses a path outside the repository with 128, and then so will the command.
  fields(git(cwd, ['ls-files', '-z', '--full-name', '--', ...pathspecs], { accept: [128] }));

/** Tracked files, and untracked ones that are not ignored. */
export const unignoredFiles = (root: string): string[] => listing(root, '--cached', '--others', '--exclude-standard');

/** The tracked files that have no filter and no encoding, and that git has not been told to overlook. */
export const plainlyTrackedFiles = (root: string): string[] =>
  listing(root, '-v', '--', ':(attr:!filter !working-tree-encoding)')
    .filter((row) => row.startsWith('H '))
    .map((row) => row.slice(2));

/** The files that have a conflict, or had one that is now marked as resolved. */
export const conflictedFiles = (root: string): string[] => [
  ...new Set(listing(root, '--unmerged', '--resolve-undo').map((row) => row.slice(row.indexOf('\t') + 1))),
];

/** Those of the paths that git ignores and does not track. */
export function ignoredAmong(root: string, paths: string[]): Set<string> {
  if (paths.length === 0) return new Set();
  const input = paths.map((path) => `./${path}\0`).join('');
  // git goes through its whole index for each path, so for many it is quicker to take out what is tracked here.
  const isMany = paths.length > 100;
  const args = ['check-ignore', '-z', '--stdin', ...(isMany ? ['--no-index'] : [])];
  // git gives up with 128 on a path inside a submodule or beyond a symlink, which then counts as not ignored.
  const matched = fields(git(root, args, { input, accept: [1, 128] })).map((path) => path.slice(2));
  const tracked = isMany && matched.length > 0 ? trackedFiles(root) : [];
  const inIndex = new Set(
    tracked.flatMap((path) => path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'))),
  );
  return new Set(matched.filter((path) => !inIndex.has(path.replace(/\/$/, ''))));
}

/** The value that `.gitattributes` gives each path that has this attribute: `set`, `unset`, or a word. */
export function attributeOf(root: string, attribute: string, paths: string[]): Map<string, string> {
  const input = paths.map((path) => `${path}\0`).join('');
  const answer = fields(git(root, ['check-attr', '-z', '--stdin', attribute], { input }));
  const values = new Map<string, string>();
  for (let at = 0; at < answer.length; at += 3)
    if (answer[at + 2] !== 'unspecified') values.set(answer[at] ?? '', answer[at + 2] ?? '');
  return values;
}

const CONTROLS = 'abtnvfr';

/** `git clean` has no `-z`, and spells a name as C would. */
function unquoted(path: string): string {
  const byteOf = (_: string, code: string): string =>
    code.length === 3 || CONTROLS.includes(code)
      ? String.fromCharCode(code.length === 3 ? Number.parseInt(code, 8) : 7 + CONTROLS.indexOf(code))
      : code;
  return namesIn(Buffer.from(path.replace(/\\([0-7]{3}|.)/g, byteOf), 'latin1'));
}

/** The absolute paths that `git clean` would remove, given these flags and patterns. */
export function wouldClean(cwd: string, flags: string[], pathspecs: string[]): string[] {
  const args = ['-c', 'core.quotePath=true', 'clean', '-n', ...flags, '--', ...pathspecs];
  const output = git(cwd, args, { accept: [1] }).toString();
  return [...output.matchAll(/^Would remove "?(.*?)"?$/gm)].map(([, path = '']) => resolve(cwd, unquoted(path)));
}
