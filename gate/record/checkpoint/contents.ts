import type { Stats } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import * as z from 'zod/mini';
import { timeLeft } from '../../base/errors/deadline.ts';
import { errorCode, isDiskFull } from '../../base/errors/errors.ts';
import { blobName, formOf, isContent, LARGE_BYTES, largeId, statId } from '../../base/repo/content-id.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { folderCheck } from '../../base/repo/paths.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import { type Project, worktreeEntry } from '../../base/repo/project.ts';
import { blobPath, copyBlob, saveBlob } from '../../base/state/blobs.ts';
import { statOf } from '../../base/state/disk.ts';
import { type Format, readDocument, writeDocument } from '../../base/state/document.ts';
import type { State } from '../../base/state/state.ts';
import type { SnapshotFile } from '../authorship/open-calls.ts';
import { PRUNED } from './prune.ts';

/** A file written this recently could be written again without its timestamps moving. */
const RACY_MS = 2000;

/** What may still be added to the store. It is used up as files are saved. */
export interface Allowance {
  bytes: number;
  files: number;
  /** Whether large files are copied too. */
  large: boolean;
}

export const stampOf = (stat: Stats): string => `${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}`;

/** Whether the store has this content. */
export const hasCopy = (state: State, id: string): boolean =>
  formOf(id) !== 'stat' && statOf(blobPath(state, blobName(id))) !== null;

interface Saved {
  id: string;
  copied: boolean;
}

/** Gives a file its content id, and stores it if the allowance and the disk let it. `known` is its id, if that is known. */
export function saveFile(state: State, absolute: string, stat: Stats, allowance: Allowance, known?: string): Saved {
  const isLarge = stat.size > LARGE_BYTES;
  let id = known ?? statId(stat);
  try {
    if (isLarge && formOf(id) === 'stat') id = largeId(absolute, stat);
    const stored = isLarge && hasCopy(state, id);
    if (!stored && (stat.size > allowance.bytes || allowance.files <= 0 || (isLarge && !allowance.large)))
      return { id, copied: false };
    timeLeft();
    if (isLarge) copyBlob(state, absolute, blobName(id), stat.size);
    else id = saveBlob(state, entryBytes(absolute) ?? Buffer.alloc(0));
    allowance.bytes -= stat.size;
    allowance.files--;
    return { id, copied: true };
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    if (isDiskFull(error)) allowance.bytes = 0;
    return { id, copied: false };
  }
}

/** Makes the function that gives what is at a name, if that is a file or a link. A file behind a symlink is not at that name. */
export function lookerIn(root: string): (path: string) => Stats | null {
  const isPresent = folderCheck(root);
  return (path) => {
    try {
      const stat = isAbsolute(path) ? statOf(path) : isPresent(path) ? statOf(`${root}/${path}`) : null;
      return isContent(stat) ? stat : null;
    } catch {
      // It is in a folder that only another user may enter.
      return null;
    }
  };
}

/** A snapshot's entry. With a stamp, a later look can tell that the file is unchanged without reading it. */
export function entryOf(path: string, id: string, stat: Stats): SnapshotFile {
  const isSettled = formOf(id) !== 'hash' || Date.now() - stat.ctimeMs > RACY_MS;
  return isSettled ? [path, id, stat.mode, stampOf(stat)] : [path, id, stat.mode];
}

interface Cache {
  /** When the store was last pruned, as this cache last saw it. */
  pruned: number;
  files: [path: string, stamp: string, id: string, copied: boolean][];
}
const CACHE: Format<Cache> = {
  verbatim: true,
  version: 2,
  shape: () => z.catch(z.never(), { pruned: 0, files: [] } as never),
};

/**
 * Gives each path its content id and mode, and stores the contents that are new, the smallest first. A file that has not changed
 * since the last call with this `cacheName` is not read again. Returns the paths that have no copy too.
 */
export function saveFiles(
  project: Project,
  paths: string[],
  cacheName: string,
  allowance: Allowance,
  { countsStored = false } = {},
): { files: SnapshotFile[]; unsaved: string[] } {
  const { root, state } = project;
  if (paths.length === 0) return { files: [], unsaved: [] };
  const name = worktreeEntry(project, cacheName);
  const cache = readDocument(state, name, CACHE);
  const pruned = statOf(join(state.dir, PRUNED))?.mtimeMs ?? 0;
  const known = new Map(cache?.files.map((file) => [file[0], file]));
  const look = lookerIn(root);
  const kept: Cache['files'] = [];
  const unsaved: string[] = [];
  let changed = cache?.pruned !== pruned;
  const files = paths
    .map((path) => ({ path, stat: look(path) }))
    .sort((a, b) => (a.stat?.size ?? 0) - (b.stat?.size ?? 0))
    .map(({ path, stat }): SnapshotFile => {
      if (!stat) return [path, null, 0];
      const [, stamp, last, hadCopy = false] = known.get(path) ?? [];
      const id = stamp === stampOf(stat) ? last : undefined;
      const stored = id !== undefined && hadCopy && (cache?.pruned === pruned || hasCopy(state, id));
      if (stored && countsStored) allowance.bytes -= stat.size;
      const worthTrying = id === undefined || (stat.size <= allowance.bytes && allowance.files > 0);
      const saved =
        stored || !worthTrying
          ? { id: id as string, copied: stored }
          : saveFile(state, absoluteOf(project, path), stat, allowance, id);
      const entry = entryOf(path, saved.id, stat);
      if (!saved.copied) unsaved.push(path);
      if (entry[3]) kept.push([path, entry[3], saved.id, saved.copied]);
      changed ||= entry[3] !== undefined && (saved.id !== id || saved.copied !== hadCopy);
      return entry;
    });
  if (changed || kept.length !== known.size) writeDocument(state, name, CACHE, { pruned, files: kept });
  return { files, unsaved };
}

/** The paths by the ids that they would have with no copy. A rename keeps such an id, so this finds where a file has gone. */
export function holdersAmong(project: Project, paths: string[]): Map<string, string> {
  const look = lookerIn(project.root);
  return new Map(
    paths.flatMap((path): [string, string][] => {
      const stat = look(path);
      if (!stat) return [];
      return [[stat.size > LARGE_BYTES ? largeId(absoluteOf(project, path), stat) : statId(stat), path]];
    }),
  );
}
