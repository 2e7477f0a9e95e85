import { accessSync, constants, mkdirSync, renameSync, type Stats } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { blobName, LARGE_BYTES, largeId } from '../../base/repo/content-id.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { ancestors, inside, parentsOf } from '../../base/repo/paths.ts';
import { absoluteOf, nameOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { copyBlob, saveBlob } from '../../base/state/blobs.ts';
import { listFolder, removeFile, removeIfEmpty, statOf } from '../../base/state/disk.ts';
import { native } from '../../base/text/byte-names.ts';
import { CAPS } from '../../record/checkpoint/caps.ts';
import type { SavedStep } from '../../record/checkpoint/checkpoint-log.ts';
import { lookerIn } from '../../record/checkpoint/contents.ts';
import { idOf, stageContent } from '../apply/new-content.ts';
import { type Replacement, transact } from '../apply/transaction.ts';
import type { TransactionRecord } from '../apply/transaction-record.ts';
import { leaving, type Restore, type RewindPlan } from './plan.ts';

const TYPE_BITS = 0o170000;
const SYMLINK = 0o120000;

/** What stands where a file must go: files in a folder of its name, or a file or symlink in place of one of its folders. */
function obstacles(project: Project, path: string): string[] {
  const stat = (name: string): Stats | null => statOf(absoluteOf(project, name));
  const parent = parentsOf(path).findLast((dir) => stat(dir)?.isDirectory() === false);
  if (parent) return [parent];
  const below = (name: string): string[] =>
    stat(name)?.isDirectory()
      ? listFolder(absoluteOf(project, name)).flatMap((inner) => below(`${name}/${inner}`))
      : [name];
  return stat(path)?.isDirectory() ? below(path) : [];
}

const movedFrom = (project: Project, { content }: Restore): string | undefined =>
  content && !Buffer.isBuffer(content) && content.moves ? nameOf(project, content.file) : undefined;

function mayWrite(absolute: string): boolean {
  try {
    const folder = [...ancestors(dirname(absolute))].find((dir) => statOf(dir)?.isDirectory()) ?? '/';
    accessSync(native(folder), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** The plan without what would destroy something that the rewind neither owns nor can save. */
export function feasible(project: Project, plan: RewindPlan): RewindPlan {
  const look = lookerIn(project.root);
  const removed = new Set(plan.restore.filter(({ content }) => content === null).map(({ path }) => path));
  const moved = new Set(plan.restore.map((file) => movedFrom(project, file)));
  const largeBytes = ({ path }: Restore): number => {
    const size = moved.has(path) ? 0 : (look(path)?.size ?? 0);
    return size > LARGE_BYTES ? size : 0;
  };
  // What a rewind replaces is saved even into a full store, since the person has asked for it. But not without end.
  let room = CAPS.storeBytes;
  const next = leaving(plan, (file) => {
    const { path, content } = file;
    const obstacle = content && obstacles(project, path).find((other) => !removed.has(other));
    if (obstacle) return `${obstacle} is in its way`;
    if (!mayWrite(absoluteOf(project, path))) return 'its folder is read-only';
    if (largeBytes(file) > room) return 'it is too large for a checkpoint, so the rewind could not be undone';
    room -= largeBytes(file);
    return undefined;
  });
  // A file that now stays may be in another's way, or be the only copy of what was to be moved back.
  return next.restore.length < plan.restore.length ? feasible(project, next) : plan;
}

/** An error that one file caused, which `transact` marks in the same way. */
const causedBy = (path: string, error: unknown): Error => Object.assign(error as Error, { replacing: path });

/** Saves what is there now, as the steps that the restore is about to take. A file that is moved back needs no copy. */
export function saveCurrent(project: Project, restore: Restore[]): SavedStep[] {
  const look = lookerIn(project.root);
  const moved = new Map(restore.map((file) => [movedFrom(project, file), idOf(file.content)]));
  return restore.map(({ path, content, mode, merged, formerly }): SavedStep => {
    const stat = look(path);
    const step = { path, after: idOf(content), owner: 'session', merged: merged || undefined, formerly } as const;
    if (!stat) return { ...step, before: null, modes: [0, mode] };
    const absolute = absoluteOf(project, path);
    try {
      const id =
        moved.get(path) ??
        (stat.size > LARGE_BYTES
          ? largeId(absolute, stat)
          : saveBlob(project.state, entryBytes(absolute) ?? Buffer.alloc(0)));
      if (!moved.has(path) && stat.size > LARGE_BYTES) copyBlob(project.state, absolute, blobName(id), stat.size);
      return { ...step, before: id, modes: [stat.mode, mode] };
    } catch (error) {
      throw causedBy(path, error);
    }
  });
}

const replacementOf = ({ path, content, mode }: Restore, { before }: Pick<SavedStep, 'before'>): Replacement => ({
  path,
  before,
  after: content,
  mode: mode & 0o7777,
  link: (mode & TYPE_BITS) === SYMLINK,
});

/**
 * Puts the files back. Those in the worktree go in one transaction, whose journal may name nothing outside it. The others are
 * staged before that, since it may remove what they are moved back from, and each takes its place in one step after it.
 */
export function restoreFiles(
  project: Project,
  restore: Restore[],
  steps: SavedStep[],
  toRecord: TransactionRecord,
): void {
  const { root } = project;
  const all = restore.map((file, index) => replacementOf(file, steps[index] ?? { before: null }));
  const outside = all.filter(({ path }) => isAbsolute(path));
  const stagedName = (path: string): string => `${path}.gate-${process.pid}.new`;
  try {
    for (const { path, after, mode, link } of outside) {
      try {
        if (after) mkdirSync(native(dirname(path)), { recursive: true });
        if (after) stageContent(stagedName(path), after, mode, { link });
      } catch (error) {
        throw causedBy(path, error);
      }
    }
    transact(
      project,
      all.filter(({ path }) => !isAbsolute(path)),
      toRecord,
    );
    for (const { path, after } of outside) {
      if (after) renameSync(native(stagedName(path)), native(path));
      else removeFile(path);
    }
  } finally {
    for (const { path } of outside) removeFile(stagedName(path));
  }
  for (const { path } of all.filter(({ after }) => after === null)) {
    for (const folder of ancestors(dirname(absoluteOf(project, path)))) {
      if (!inside(root, folder) || folder === process.cwd() || listFolder(folder).length > 0) break;
      removeIfEmpty(folder);
    }
  }
}
