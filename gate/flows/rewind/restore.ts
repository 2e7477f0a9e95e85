import { rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readEntry } from '../../base/repo/disk-entry.ts';
import { ancestors, inside, parentsOf } from '../../base/repo/paths.ts';
import type { Project } from '../../base/repo/project.ts';
import { saveBlob } from '../../base/state/blobs.ts';
import { listFolder, statOf } from '../../base/state/disk.ts';
import { hashOf } from '../../base/state/hash.ts';
import type { SavedStep } from '../../record/checkpoint/checkpoint-log.ts';
import { transact } from '../apply/transaction.ts';
import type { TransactionRecord } from '../apply/transaction-record.ts';
import type { Restore, RewindPlan } from './plan.ts';

const TYPE_BITS = 0o170000;
const SYMLINK = 0o120000;

function filesUnder(root: string, path: string): string[] {
  if (!statOf(join(root, path))?.isDirectory()) return [path];
  return listFolder(join(root, path)).flatMap((name) => filesUnder(root, `${path}/${name}`));
}

/** What stands where a file must go: files in a folder of its name, or a file or symlink in place of one of its folders. */
function obstacles(root: string, path: string): string[] {
  const parent = parentsOf(path).findLast((dir) => statOf(join(root, dir))?.isDirectory() === false);
  if (parent) return [parent];
  return statOf(join(root, path))?.isDirectory() ? filesUnder(root, path) : [];
}

/** Moves to `left` the files that cannot be put back without destroying something that the rewind does not own. */
export function withoutBlocked({ root }: Project, plan: RewindPlan): RewindPlan {
  const removed = new Set(plan.restore.filter(({ bytes }) => bytes === null).map(({ path }) => path));
  const blocked = plan.restore.flatMap(({ path, bytes }) => {
    const obstacle = bytes === null ? undefined : obstacles(root, path).find((other) => !removed.has(other));
    return obstacle === undefined ? [] : [{ path, why: `${obstacle} is in its way` }];
  });
  return {
    ...plan,
    restore: plan.restore.filter(({ path }) => !blocked.some((file) => file.path === path)),
    left: [...plan.left, ...blocked],
  };
}

/** Saves what is there now, as the steps that the restore is about to take. */
export function saveCurrent({ root, state }: Project, restore: Restore[]): SavedStep[] {
  return restore.map(({ path, bytes, mode }) => {
    const entry = obstacles(root, path).length > 0 ? null : readEntry(join(root, path));
    const modes: [number, number] = [entry ? (statOf(join(root, path))?.mode ?? 0) : 0, mode];
    return { path, before: entry && saveBlob(state, entry.bytes), after: hashOf(bytes), modes, owner: 'session' };
  });
}

/** Puts the files back in one transaction, and removes the folders that this leaves empty. */
export function restoreFiles(
  project: Project,
  restore: Restore[],
  steps: SavedStep[],
  toRecord: TransactionRecord,
): void {
  const { root } = project;
  const replacements = restore.map(({ path, bytes, mode }, index) => ({
    path,
    before: steps[index]?.before ?? null,
    after: bytes,
    mode: mode & 0o7777,
    link: (mode & TYPE_BITS) === SYMLINK,
  }));
  transact(project, replacements, toRecord);
  for (const { path } of replacements.filter(({ after }) => after === null)) {
    for (const folder of ancestors(dirname(join(root, path)))) {
      if (
        !inside(root, folder) ||
        folder === process.cwd() ||
        !statOf(folder)?.isDirectory() ||
        listFolder(folder).length > 0
      )
        break;
      rmdirSync(folder);
    }
  }
}
