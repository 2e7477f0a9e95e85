import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import { statOf } from '../state/disk.ts';
import { namesIn, native } from '../text/byte-names.ts';

/** The kernel gives up on a path with more links or characters than these. */
const MAX_LINKS = 40;
const MAX_PATH = 4096;

export const withSlashes = (path: string): string => (sep === '/' ? path : path.replaceAll(sep, '/'));

/** On Windows `\\?\C:\a` is `C:\a`, and `\\?\UNC\host\a` is `\\host\a`. */
const withoutPrefix = (path: string): string =>
  path.replace(/^[\\/]{2}[?.][\\/](UNC[\\/])?/i, (_, share) => (share ? '\\\\' : ''));

/** Whether this is an absolute POSIX path that is already in its shortest form. Those are compared as text, which is far quicker. */
const isPlain = (path: string): boolean =>
  sep === '/' && path.startsWith('/') && !['//', '/./', '/../'].some((step) => `${path}/`.includes(step));

/** The path relative to `root` with forward slashes, '' for the root itself, or null if it lies outside. */
export function inside(root: string, path: string): string | null {
  if (isPlain(root) && isPlain(path))
    return path === root || path.startsWith(`${root}/`) ? path.slice(root.length + 1) : null;
  const rest = sep === '/' ? relative(root, path) : relative(withoutPrefix(root), withoutPrefix(path));
  return rest === '..' || rest.startsWith(`..${sep}`) || isAbsolute(rest) ? null : withSlashes(rest);
}

/**
 * As `resolve`, but `link/..` is the folder above where the link points. Windows drops `..` as text, like `resolve`.
 * `follow` gives a folder's real path, and is asked only about those that a `..` leaves.
 */
export function resolveAsKernel(cwd: string, path: string, follow: (folder: string) => string = realPath): string {
  if (sep !== '/' || !path.includes('..') || path.length > MAX_PATH) return resolve(cwd, path);
  const step = (at: string, part: string): string => (part === '..' ? dirname(follow(at)) : join(at, part));
  return path.split('/').reduce(step, isAbsolute(path) ? '/' : cwd);
}

/** Where a write to this absolute path ends up: symlinks are followed, dangling ones too, and the path need not exist. */
export function realPath(path: string, links = { followed: 0 }): string {
  const stat = statOf(path);
  if (stat?.isSymbolicLink()) {
    if (links.followed++ > MAX_LINKS) return path;
    const follow = (link: string): string => realPath(link, links);
    return follow(resolveAsKernel(follow(dirname(path)), namesIn(readlinkSync(native(path), 'buffer')), follow));
  }
  if (stat) return namesIn(realpathSync.native(native(path), 'buffer'));
  return dirname(path) === path ? path : join(realPath(dirname(path), links), basename(path));
}

/** As `realPath`, but a symlink in last place stays itself, as it does for a delete. */
export const realEntry = (path: string): string => join(realPath(dirname(path)), basename(path));

export function* ancestors(path: string): Generator<string> {
  for (let dir = path; ; dir = dirname(dir)) {
    yield dir;
    if (dirname(dir) === dir) return;
  }
}

/** The folders of a path in the worktree, the innermost first. */
export const parentsOf = (path: string): string[] =>
  ['.', '/'].includes(posix.dirname(path)) ? [] : [posix.dirname(path), ...parentsOf(posix.dirname(path))];

/** A path and then its folders, for a test that holds of everything below a folder. */
export const withParents = (path: string): string[] => [path, ...parentsOf(path)];

/** Whether a path's folders are all real folders. A file reached through a symlink is not at that path. */
export function folderCheck(root: string): (path: string) => boolean {
  const known = new Map([['.', true]]);
  const isFolder = (dir: string): boolean => {
    if (!known.has(dir)) known.set(dir, isFolder(dirname(dir)) && statOf(join(root, dir))?.isDirectory() === true);
    return known.get(dir) === true;
  };
  return (path) => isFolder(dirname(path));
}
