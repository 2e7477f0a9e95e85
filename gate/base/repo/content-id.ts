import { closeSync, openSync, readSync, type Stats } from 'node:fs';
import { statOf } from '../state/disk.ts';
import { hashOf, sha256 } from '../state/hash.ts';
import { native } from '../text/byte-names.ts';
import { entryBytes } from './disk-entry.ts';
import { dirtyFiles } from './git/status.ts';
import type { Project } from './project.ts';

// A content id says what a file holds, or is null if it is absent. It has one of three forms:
//   a SHA-256                    for a file that was read
//   large:SIZE:TIME:SAMPLE       for one too large to read on every call. A copy keeps this id if it is given the time
//   stat:SIZE:TIME:INODE         for a small one that was past the caps, and so has no copy

export const LARGE_BYTES = 8 * 2 ** 20;
const SAMPLE_BYTES = 16_384;

export const isContent = (stat: Stats | null): stat is Stats =>
  stat !== null && (stat.isFile() || stat.isSymbolicLink());

export const formOf = (id: string): string => /^(large|stat):/.exec(id)?.[1] ?? 'hash';

export const statId = (stat: Stats): string => `stat:${stat.size}:${stat.mtimeMs}:${stat.ino}`;

/** Hashes `length` bytes from each of the positions. */
function hashParts(absolute: string, positions: number[], length: number): string {
  const hash = (require('node:crypto') as typeof import('node:crypto')).createHash('sha256');
  const part = Buffer.allocUnsafe(length);
  const fd = openSync(native(absolute), 'r');
  try {
    for (const position of positions) hash.update(part.subarray(0, readSync(fd, part, 0, length, position)));
    return hash.digest('hex');
  } finally {
    closeSync(fd);
  }
}

export function largeId(absolute: string, { size, mtimeMs }: Stats): string {
  const positions = [0, 0.25, 0.5, 0.75, 1].map((share) => Math.floor(share * (size - SAMPLE_BYTES)));
  return `large:${size}:${Math.floor(mtimeMs)}:${hashParts(absolute, positions, SAMPLE_BYTES).slice(0, 24)}`;
}

/** The time, in seconds, that a copy of a large file needs. The half keeps rounding from taking it to the millisecond before. */
export const timeInId = (id: string): number => (Number(id.split(':')[2]) + 0.5) / 1000;

/** What a large file's id has in common with that of a copy. */
export const withoutTime = (id: string): string => id.replace(/^(large:\d+):\d+/, '$1');

/** The name in the store of the copy with this content. */
export const blobName = (id: string): string => (formOf(id) === 'hash' ? id : sha256(id));

export function hasContent(absolute: string, id: string | null): boolean {
  const stat = statOf(absolute);
  if (!isContent(stat) || id === null) return !isContent(stat) && id === null;
  // The first release's ids end before the inode.
  if (formOf(id) === 'stat') return `${statId(stat)}:`.startsWith(`${id}:`);
  if (formOf(id) === 'large') return id.startsWith(`large:${stat.size}:`) && largeId(absolute, stat) === id;
  if (stat.size <= LARGE_BYTES) return hashOf(entryBytes(absolute)) === id;
  const positions = Array.from({ length: Math.ceil(stat.size / LARGE_BYTES) }, (_, index) => index * LARGE_BYTES);
  return hashParts(absolute, positions, LARGE_BYTES) === id;
}

/** What differs from HEAD and is not ignored. A nested repository comes as its folder, with a slash at the end. */
export const statusPaths = ({ git, root }: Project): string[] => (git ? dirtyFiles(root).map(({ path }) => path) : []);

/** The tracked files that differ from HEAD, and the untracked ones that git does not ignore. */
export const dirtyPaths = (project: Project): string[] => statusPaths(project).filter((path) => !path.endsWith('/'));
