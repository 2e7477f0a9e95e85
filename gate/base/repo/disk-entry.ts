import { readFileSync, readlinkSync } from 'node:fs';
import { Fault } from '../errors/errors.ts';
import { statOf } from '../state/disk.ts';
import { native } from '../text/byte-names.ts';

const MAX_BYTES = 128 * 2 ** 20;

/** What is at a path: a file, or a symlink, whose bytes are its target as they are in git. */
export interface DiskEntry {
  bytes: Buffer;
  mode: number;
  link: boolean;
}

/** Null if the path is absent, or is a folder, pipe or device. */
export function readEntry(path: string): DiskEntry | null {
  const stat = statOf(path);
  if (stat?.isSymbolicLink()) return { bytes: readlinkSync(native(path), 'buffer'), mode: 0o777, link: true };
  if (!stat?.isFile()) return null;
  if (stat.size > MAX_BYTES)
    throw new Fault(`${path} is larger than 128 MiB`, 'gate cannot assess a file of that size.');
  return { bytes: readFileSync(native(path)), mode: stat.mode & 0o7777, link: false };
}

export const entryBytes = (path: string): Buffer | null => readEntry(path)?.bytes ?? null;
