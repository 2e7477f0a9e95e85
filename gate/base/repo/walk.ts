import { readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { timeLeft } from '../errors/deadline.ts';
import { listFolder, statOf } from '../state/disk.ts';
import { native } from '../text/byte-names.ts';

interface FolderEntry {
  name: string;
  isFolder: boolean;
}

export function entriesOf(folder: string): FolderEntry[] {
  timeLeft();
  try {
    const entries = readdirSync(native(folder), { withFileTypes: true });
    if (!entries.some(({ name }) => name.includes('\ufffd')))
      return entries.map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
    return listFolder(folder).map((name) => ({ name, isFolder: statOf(join(folder, name))?.isDirectory() === true }));
  } catch {
    // What gate cannot list, the command cannot either.
    return [];
  }
}

export interface Contents {
  /** Absolute paths of files and links. */
  files: string[];
  /** The folders that have a `.git`, which is never entered. */
  repositories: string[];
  /** The folders that were left out, because `skips` said so. */
  skipped: string[];
  /** The folders that were left out, because their entries would have passed the limit. */
  cut: string[];
}

/** What is at or below some paths, the shallowest first. `skips` is asked about each folder. */
export function contentsOf(paths: string[], skips: (folder: string) => boolean, limit = 50_000): Contents {
  const found: Contents = { files: [], repositories: [], skipped: [], cut: [] };
  const folders: string[] = [];
  for (const path of paths) {
    const stat = statOf(path);
    if (stat) (stat.isDirectory() ? folders : found.files).push(path);
  }
  // The list grows as it is gone through.
  for (const folder of folders) {
    if (skips(folder)) {
      found.skipped.push(folder);
      continue;
    }
    const room = limit - found.files.length - folders.length;
    const entries = room > 0 ? entriesOf(folder) : undefined;
    if (!entries || entries.length > room) {
      found.cut.push(folder);
      continue;
    }
    for (const { name, isFolder } of entries) {
      if (name === '.git') found.repositories.push(folder);
      else (isFolder ? folders : found.files).push(`${folder}${sep}${name}`);
    }
  }
  return found;
}
