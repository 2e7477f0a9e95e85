import type { Stats } from 'node:fs';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { dirtyFiles } from '../../base/repo/git/status.ts';
import type { Project } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { hashOf } from '../../base/state/hash.ts';

// A content id is a file's SHA-256, or null if it is absent. A file too large to save is known by its size and time instead.

export const statId = (stat: Stats): string => `stat:${stat.size}:${stat.mtimeMs}`;
export const isUnsaved = (id: string | null): boolean => id?.startsWith('stat:') === true;
export const isContent = (stat: Stats | null): stat is Stats =>
  stat !== null && (stat.isFile() || stat.isSymbolicLink());

export function hasContent(absolute: string, id: string | null): boolean {
  const stat = statOf(absolute);
  if (!isContent(stat)) return id === null;
  return id !== null && (isUnsaved(id) ? statId(stat) : hashOf(entryBytes(absolute))) === id;
}

/** What differs from HEAD and is not ignored. A nested repository comes as its folder, with a slash at the end. */
export const statusPaths = ({ git, root }: Project): string[] => (git ? dirtyFiles(root).map(({ path }) => path) : []);

/** The tracked files that differ from HEAD, and the untracked ones that git does not ignore. */
export const dirtyPaths = (project: Project): string[] => statusPaths(project).filter((path) => !path.endsWith('/'));
