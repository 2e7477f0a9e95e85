import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  type Stats,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { errorCode } from '../errors/errors.ts';
import { namesIn, native } from '../text/byte-names.ts';

const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP']);

function unlessAbsent<T>(action: () => T): T | null {
  try {
    return action();
  } catch (error) {
    if (ABSENT.has(errorCode(error) ?? '')) return null;
    throw error;
  }
}

export const statOf = (path: string): Stats | null =>
  unlessAbsent(() => lstatSync(native(path), { throwIfNoEntry: false })) ?? null;

/** A file's bytes, or null if it is absent. The stat comes first because building an error is slow. */
export const readBytes = (path: string): Buffer | null =>
  statOf(path) && unlessAbsent(() => readFileSync(native(path)));

export const readText = (path: string): string | null =>
  statOf(path) && unlessAbsent(() => readFileSync(native(path), 'utf8'));

export function listFolder(path: string): string[] {
  const names = (statOf(path) && unlessAbsent(() => readdirSync(native(path)))) ?? [];
  return names.some((name) => name.includes('\ufffd')) ? readdirSync(native(path), 'buffer').map(namesIn) : names;
}

/** Whether this process was the one to remove the file. */
export const removeFile = (path: string): boolean => unlessAbsent(() => unlinkSync(native(path))) !== null;

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(native(folder));
  } catch {}
}

/** Runs `create`, making the folder of `path` first if that turns out to be missing. */
export function inFolder<T>(path: string, create: () => T): T {
  try {
    return create();
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    mkdirSync(dirname(path), { recursive: true });
    return create();
  }
}

const temporaryOf = (path: string): string => `${path}.${process.pid}.tmp`;

/** Writes every file before it renames the first into place, so that a full disk leaves them all as they were. */
export function writeTogether(files: [path: string, data: Buffer | string][], mode = 0o600): void {
  try {
    for (const [path, data] of files) {
      inFolder(path, () => writeFileSync(temporaryOf(path), data, { mode }));
      if (mode !== 0o600) chmodSync(temporaryOf(path), mode);
    }
    for (const [path] of files) renameSync(temporaryOf(path), path);
  } catch (error) {
    for (const [path] of files) if (statOf(temporaryOf(path))) removeFile(temporaryOf(path));
    throw error;
  }
}

/** Copies a file of any size in one step. Where the file system can, the two share their blocks. */
export function copyAtomic(from: string, path: string): void {
  try {
    inFolder(path, () => copyFileSync(native(from), temporaryOf(path), constants.COPYFILE_FICLONE));
    chmodSync(temporaryOf(path), 0o600);
    renameSync(temporaryOf(path), path);
  } finally {
    if (statOf(temporaryOf(path))) removeFile(temporaryOf(path));
  }
}

/** Replaces a file in one step, so that a reader or a crash finds the old bytes or the new. */
export function writeAtomic(path: string, data: Buffer | string, mode?: number): void {
  writeTogether([[path, data]], mode);
}
