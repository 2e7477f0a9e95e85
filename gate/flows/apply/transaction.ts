import { linkSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../base/errors/errors.ts';
import { readEntry } from '../../base/repo/disk-entry.ts';
import { folderCheck, parentsOf, withParents } from '../../base/repo/paths.ts';
import type { Project } from '../../base/repo/project.ts';
import { listFolder, removeFile, removeIfEmpty, statOf } from '../../base/state/disk.ts';
import { claim } from '../../base/state/lock.ts';
import { native } from '../../base/text/byte-names.ts';
import { listed } from '../../base/text/printable.ts';
import { JOURNAL } from '../../record/authorship/state-names.ts';
import { endTransaction } from './end-transaction.ts';
import { contentAt, type Journal, placesOf } from './journal.ts';
import { idOf, type NewContent, stageContent } from './new-content.ts';
import { storeRecord, type TransactionRecord } from './transaction-record.ts';

const MAX_FLUSHED = 500;

export interface Replacement {
  path: string;
  before: string | null;
  after: NewContent | null;
  mode?: number;
  /** `after` is the target of a symlink. */
  link?: boolean;
}

/** A second name for a file that is about to be replaced means that it is never missing, not even for a moment. */
function keep(file: string, kept: string, replaced: boolean): void {
  try {
    if (replaced) linkSync(native(file), native(kept));
  } catch {
    // Not every file system has hard links.
  }
  if (!statOf(kept)) renameSync(native(file), native(kept));
}

function removeEmptyFolders(path: string): void {
  if (!statOf(path)?.isDirectory()) return;
  for (const name of listFolder(path)) removeEmptyFolders(join(path, name));
  removeIfEmpty(path);
}

function journalOf(root: string, replacements: Replacement[]): Journal {
  const isReal = folderCheck(root);
  const isFolder = (folder: string): boolean => isReal(`${folder}/.gate`);
  const written = new Set(replacements.filter(({ after }) => after).map(({ path }) => path));
  const stays = (folder: string): boolean => isFolder(folder) && !withParents(folder).some((path) => written.has(path));
  return {
    version: 1,
    pid: process.pid,
    done: 0,
    folders: [...new Set([...written].flatMap((path) => parentsOf(path).reverse()))].filter((dir) => !isFolder(dir)),
    files: replacements.map(({ path, before, after }) => {
      return { path, before, after: idOf(after), near: parentsOf(path).find(stays) ?? '.' };
    }),
  };
}

/**
 * Writes all of the files and puts that on record, or does neither. If the process is killed on the way, `recover` sees to that.
 * Removals come first, so a file and a folder can trade places. An error that one file caused has its path as `replacing`.
 */
export function transact(project: Project, replacements: Replacement[], toRecord: TransactionRecord): void {
  const { root } = project;
  const journal = journalOf(root, replacements);
  if (!claim(join(root, JOURNAL), JSON.stringify(journal)))
    throw new Refusal('another `gate apply` or `gate rewind` is running here', 'Try again when it ends.');
  const steps = journal.files.map((entry, index) => ({
    ...replacements[index],
    ...placesOf(root, entry),
    path: entry.path,
    before: entry.before,
  }));
  function move({ path, file, staged, kept, before, after }: (typeof steps)[number]): void {
    if (contentAt(root, path, [before]) !== before)
      throw new Refusal(
        `${listed([path])} changed just now, so nothing was written`,
        'Make the change again from the current file.',
      );
    if (before === null) removeEmptyFolders(file);
    else keep(file, kept, after !== null);
    if (!after) return;
    renameSync(native(staged), native(file));
    // When only the mode changes, both may be names of one file, and then a rename does nothing.
    removeFile(staged);
  }
  // Each flush takes milliseconds, and the store or git has the contents of a large rewind anyway.
  const flush = steps.length <= MAX_FLUSHED;
  /** The file that is being dealt with. */
  let at: string | undefined;
  const each = (wanted: boolean, action: (step: (typeof steps)[number]) => void): void => {
    for (const step of steps.filter(({ after }) => Boolean(after) === wanted)) {
      at = step.path;
      action(step);
    }
    at = undefined;
  };
  try {
    storeRecord(project, toRecord);
    each(true, ({ path, file, staged, after, mode, link }) => {
      if (after)
        stageContent(staged, after, mode ?? (folderCheck(root)(path) ? readEntry(file)?.mode : undefined), {
          link,
          flush,
        });
    });
    each(false, move);
    for (const folder of journal.folders) mkdirSync(native(join(root, folder)));
    each(true, move);
  } catch (error) {
    endTransaction(project, journal);
    throw Object.assign(error as Error, { replacing: at });
  }
  endTransaction(project, { ...journal, done: 1 });
}
