import { mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { causeOf, errorCode, Fault, isDiskFull } from '../../base/errors/errors.ts';
import { folderCheck, inside, parentsOf } from '../../base/repo/paths.ts';
import type { Project } from '../../base/repo/project.ts';
import { removeFile, removeIfEmpty, statOf } from '../../base/state/disk.ts';
import { isRunning, withLock } from '../../base/state/lock.ts';
import { native } from '../../base/text/byte-names.ts';
import { listed } from '../../base/text/printable.ts';
import { JOURNAL } from '../../record/authorship/state-names.ts';
import { contentAt, type Journal, markDone, type Places, placesOf, readJournal } from './journal.ts';
import { commitRecord, dropRecord } from './transaction-record.ts';

const ABANDONED_MS = 10 * 60_000;
const TORN_MS = 1000;

type Step = Journal['files'][number] & Places & { now: string | null | undefined };

/** False if someone has since put something else in the file's place, or in that of one of its folders. */
function putBack(root: string, { path, file, kept, before, after, now }: Step): boolean {
  const blocked = parentsOf(path).some((folder) => statOf(join(root, folder))?.isDirectory() === false);
  if (blocked || statOf(file)?.isDirectory() || (now !== null && now !== after && now !== before)) return false;
  mkdirSync(native(dirname(file)), { recursive: true });
  renameSync(native(kept), native(file));
  // Renaming one name of a file to another of its names does nothing.
  removeFile(kept);
  return true;
}

/** Returns the files that could not be put back. What is new goes first, since it may stand where an old file was. */
function undo(root: string, { folders }: Journal, steps: Step[]): Step[] {
  for (const { file, staged, before, after, now } of steps)
    if (before === null && now !== null && now === after && !statOf(staged)) removeFile(file);
  for (const { staged } of steps) removeFile(staged);
  for (const folder of folders.toReversed()) if (folderCheck(root)(folder)) removeIfEmpty(join(root, folder));
  return steps.filter((step) => statOf(step.kept) && !putBack(root, step));
}

/** Ends a transaction at whatever point it had reached: kept and recorded if every file is in place, undone otherwise. */
export function endTransaction(project: Project, journal: Journal): void {
  const { root } = project;
  const isReal = folderCheck(root);
  const steps = journal.files
    .map(
      (entry): Step => ({
        ...entry,
        ...placesOf(root, entry),
        now: contentAt(root, entry.path, [entry.after, entry.before]),
      }),
    )
    .filter(({ kept }) => isReal(inside(root, kept) ?? ''));
  const complete = journal.done === 1 || steps.every(({ now, after, staged }) => now === after && !statOf(staged));
  const edited = complete ? [] : undo(root, journal, steps);
  if (complete) {
    markDone(root, journal);
    for (const { kept } of steps) removeFile(kept);
    try {
      commitRecord(project, journal.pid);
    } catch (error) {
      if (!isDiskFull(error)) removeFile(join(root, JOURNAL));
      const fix = isDiskFull(error)
        ? 'Free some space, and the next gate command will record it.'
        : 'Run `gate doctor`.';
      throw new Fault(`the files were written, but that is not on record: ${causeOf(error)}`, fix);
    }
  }
  dropRecord(project);
  removeFile(join(root, JOURNAL));
  if (edited.length > 0) {
    const named = edited.map(({ path, kept }) => `${path} (its old bytes are in ${inside(root, kept)})`);
    throw new Fault(
      `an interrupted apply was undone, except ${listed(named)}`,
      'It was edited since: compare the two.',
    );
  }
}

/** A process runs one transaction at a time, so a journal with its own pid is over too. */
export function endAbandoned(project: Project, ended = (pid: number): boolean => !isRunning(pid)): void {
  const path = join(project.root, JOURNAL);
  let locked = false;
  const attempt = (): void => {
    locked = true;
    const age = Date.now() - (statOf(path)?.mtimeMs ?? Date.now());
    const journal = readJournal(project.root);
    // Nothing is touched until the journal is whole, so a torn one can simply go.
    if (!journal && age > TORN_MS) removeFile(path);
    if (journal && (journal.pid === process.pid || ended(journal.pid) || age > ABANDONED_MS))
      endTransaction(project, journal);
  };
  try {
    withLock(join(project.state.dir, 'recovery'), attempt);
  } catch (error) {
    if (locked || errorCode(error) === undefined) throw error;
    // A state folder that is full or read-only must not keep the person's files half written.
    attempt();
  }
}
