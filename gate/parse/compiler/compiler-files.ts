import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { posix } from 'node:path';
import { remembered } from '../../base/memo.ts';
import { decodeText } from '../../base/text/decode.ts';

export interface FolderListing {
  files: string[];
  directories: string[];
}

/** The files that the compiler sees. Paths are absolute and use `/`, as the compiler's own do. */
export interface CompilerFiles {
  read(path: string): string | undefined;
  isFile(path: string): boolean;
  isFolder(path: string): boolean;
  list(folder: string): FolderListing;
  real(path: string): string;
}

export const slashed = (path: string): string => path.replaceAll('\\', '/');

/** To the compiler, what cannot be read is not there. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The disk, read once, so that both sides of a change see the same files. */
export function diskFiles(): CompilerFiles {
  const stat = remembered((path): Stats | undefined => attempt(() => statSync(path, { throwIfNoEntry: false })));
  const isFile = (path: string): boolean => stat(path)?.isFile() ?? false;
  const isFolder = (path: string): boolean => stat(path)?.isDirectory() ?? false;
  return {
    isFile,
    isFolder,
    read: remembered((path) => (isFile(path) ? attempt(() => decodeText(readFileSync(path))) : undefined)),
    real: remembered((path) => slashed(attempt(() => realpathSync(path)) ?? path)),
    list: remembered((folder) => {
      const listing: FolderListing = { files: [], directories: [] };
      for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
        const linked = entry.isSymbolicLink() ? stat(posix.join(folder, entry.name)) : entry;
        if (linked?.isFile()) listing.files.push(entry.name);
        else if (linked?.isDirectory()) listing.directories.push(entry.name);
      }
      return listing;
    }),
  };
}

/** The folders that hold these files, at any depth. */
export function foldersOf(paths: Iterable<string>): Map<string, FolderListing> {
  const folders = new Map<string, FolderListing>();
  const add = (path: string, kind: keyof FolderListing): void => {
    const parent = posix.dirname(path);
    if (parent === path) return;
    if (!folders.has(parent)) {
      folders.set(parent, { files: [], directories: [] });
      add(parent, 'directories');
    }
    folders.get(parent)?.[kind].push(posix.basename(path));
  };
  for (const path of paths) add(path, 'files');
  return folders;
}

const bare = (folder: string): string => folder.replace(/(.)\/$/, '$1');

/** A tree with some files replaced. Null stands for a file that is absent. */
export function overlay(base: CompilerFiles, texts: Map<string, string | null>): CompilerFiles {
  const folders = foldersOf([...texts].flatMap(([path, text]) => (text === null ? [] : [path])));
  // A workspace's link in node_modules leads to the changed files too, even to those that are not on the disk.
  const unlinked = remembered((path): string => {
    if (!path.includes('/node_modules/')) return path;
    if (base.isFile(path) || base.isFolder(path)) return base.real(path);
    return posix.join(unlinked(posix.dirname(path)), posix.basename(path));
  });
  const replaced = (path: string): string | null | undefined => texts.get(unlinked(path));
  return {
    read: (path) => (replaced(path) === undefined ? base.read(unlinked(path)) : (replaced(path) ?? undefined)),
    isFile: (path) => (replaced(path) === undefined ? base.isFile(unlinked(path)) : replaced(path) !== null),
    isFolder: (path) => folders.has(unlinked(bare(path))) || base.isFolder(unlinked(bare(path))),
    real: (path) => base.real(unlinked(path)),
    list(folder) {
      const [found, added] = [base.list(bare(folder)), folders.get(bare(folder))];
      const kept = found.files.filter((name) => !texts.has(posix.join(folder, name)));
      return {
        files: [...kept, ...(added?.files ?? [])],
        directories: [...new Set([...found.directories, ...(added?.directories ?? [])])],
      };
    },
  };
}

/** The folders from the file's own up to the root. */
export function foldersUpTo(root: string, file: string): string[] {
  const folders: string[] = [];
  for (let at = posix.dirname(file); `${at}/`.startsWith(`${root}/`); at = posix.dirname(at)) {
    folders.push(at);
    if (at === root) break;
  }
  return folders;
}

/** The fields of a JSON file, or none if it holds no object. */
export function jsonFieldsOf(tree: CompilerFiles, path: string): Record<string, unknown> {
  const value: unknown = attempt(() => JSON.parse(tree.read(path) ?? ''));
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
}
