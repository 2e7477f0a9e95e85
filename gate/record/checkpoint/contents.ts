import { join } from 'node:path';
import * as z from 'zod/mini';
import { timeLeft } from '../../base/errors/deadline.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { folderCheck } from '../../base/repo/paths.ts';
import { type Project, worktreeEntry } from '../../base/repo/project.ts';
import { BLOBS, saveBlob } from '../../base/state/blobs.ts';
import { statOf } from '../../base/state/disk.ts';
import { type Format, readDocument, writeDocument } from '../../base/state/document.ts';
import type { SnapshotFile } from '../authorship/open-calls.ts';
import { isContent, isUnsaved, statId } from '../session/content-id.ts';
import { CAPS } from './caps.ts';

/** A file written this recently could be written again without its timestamps moving. */
const RACY_MS = 2000;

interface Cache {
  /** When the store was last pruned, as this cache last saw it. */
  pruned: number;
  files: [path: string, stamp: string, id: string][];
}
const CACHE: Format<Cache> = {
  verbatim: true,
  version: 1,
  shape: () => z.object({ pruned: z.number(), files: z.array(z.tuple([z.string(), z.string(), z.string()])) }),
};

export const PRUNED = 'pruned';

/** Gives each path its content id and mode, and stores the contents that are new, in order, as far as the caps allow. */
export function identify(project: Project, paths: string[]): SnapshotFile[] {
  const { root, state } = project;
  const name = worktreeEntry(project, 'contents.json');
  const cache = readDocument(state, name, CACHE);
  const pruned = statOf(join(state.dir, PRUNED))?.mtimeMs ?? 0;
  const stillStored = (id: string): boolean =>
    cache?.pruned === pruned || isUnsaved(id) || statOf(join(state.dir, BLOBS, id)) !== null;
  const known = new Map(
    cache?.files.filter(([, , id]) => stillStored(id)).map(([path, stamp, id]) => [path, { stamp, id }]),
  );
  const isPresent = folderCheck(root);
  const kept: Cache['files'] = [];
  const spent = { files: 0, bytes: 0 };
  const files = paths.map((path): SnapshotFile => {
    const stat = isPresent(path) ? statOf(join(root, path)) : null;
    if (!isContent(stat)) return [path, null, 0];
    const stamp = `${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}`;
    let id = known.get(path)?.stamp === stamp ? known.get(path)?.id : undefined;
    if (id === undefined) {
      timeLeft();
      const fits = stat.size <= CAPS.fileBytes && spent.bytes < CAPS.newBytes && spent.files++ < CAPS.newFiles;
      const bytes = fits ? entryBytes(join(root, path)) : null;
      spent.bytes += bytes?.length ?? 0;
      id = bytes ? saveBlob(state, bytes) : statId(stat);
    }
    if (isUnsaved(id) || Date.now() - stat.ctimeMs > RACY_MS) kept.push([path, stamp, id]);
    return [path, id, stat.mode];
  });
  const same =
    cache?.pruned === pruned &&
    kept.length === known.size &&
    kept.every(([path, stamp]) => known.get(path)?.stamp === stamp);
  if (!same) writeDocument(state, name, CACHE, { pruned, files: kept });
  return files;
}
