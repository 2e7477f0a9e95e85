import { appendFileSync, closeSync, openSync, writeSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { remembered } from '../memo.ts';
import { isRecord, tryJson } from '../text/json.ts';
import { readBytes, readText, removeFile, writeAtomic } from './disk.ts';
import { withLock } from './lock.ts';
import { seal, unseal } from './seal.ts';

// A call that the engine does not finish is handled again by the hook. So that nothing is then recorded or spent twice, each
// change to the state is first noted in a file, from which the hook takes it back.

interface Replaced {
  path: string;
  before: string | null;
  after: string | null;
  /** Files that must agree with each other share a batch, which is taken back whole or not at all. */
  batch?: string;
}
type UndoNote = Replaced | { path: string; size: number; line: string };

let notes: string | undefined;

/** Runs work whose changes to the state `undo(file)` can take back. */
export function undoably<T>(file: string, work: () => T): T {
  notes = file;
  try {
    return work();
  } finally {
    notes = undefined;
  }
}

function note(make: () => UndoNote): void {
  // A note that a full disk cut short must not spoil the next one.
  if (notes) appendFileSync(notes, `\n${JSON.stringify(make())}`, { mode: 0o600 });
}

export const noteReplacing = (path: string, after: string, batch?: string): void =>
  note(() => ({ path, before: readText(path), after, batch }));

export function noteRemoving(path: string, batch?: string): void {
  try {
    note(() => ({ path, before: readText(path), after: null, batch }));
  } catch {
    // Removing needs no room, and is how gate recovers from a full disk.
  }
}

export const noteAppending = (path: string, size: number, line: string): void => note(() => ({ path, size, line }));

/** The items that are left once each of `taken` has been taken out once. */
function less(items: unknown[], taken: unknown[]): unknown[] {
  const counts = new Map<string, number>();
  for (const key of taken.map((item) => JSON.stringify(item))) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = JSON.stringify(item);
    const count = counts.get(key) ?? 0;
    counts.set(key, count - 1);
    return count <= 0;
  });
}

/** `now`, without what changed from `before` to `after`. What another call has built on stays. */
function reverted(before: unknown, after: unknown, now: unknown): unknown {
  if (Array.isArray(after) && Array.isArray(now)) {
    const old = Array.isArray(before) ? before : [];
    const added = less(after, old);
    return less(added, now).length > 0 ? now : [...less(now, added), ...less(less(old, after), now)];
  }
  if (!isRecord(after) || !isRecord(now)) return before !== undefined && isDeepStrictEqual(after, now) ? before : now;
  const old = isRecord(before) ? before : {};
  return Object.fromEntries(Object.keys(now).map((key) => [key, reverted(old[key], after[key], now[key])]));
}

function restore({ path, before, after }: Replaced): void {
  const now = readText(path);
  if (now === before) return;
  const [old, written, current] = [before, after, now].map((text) => unseal(text ?? ''));
  if (now === after && before === null) removeFile(path);
  else if (now === after && before !== null) writeAtomic(path, before);
  else if (written && current) writeAtomic(path, seal(reverted(old, written, current) as object));
}

/** Others may have appended since, and may hold offsets. So the line becomes empty lines, which readers skip. */
function blank(path: string, size: number, line: string): void {
  const at = readBytes(path)?.indexOf(line, size) ?? -1;
  if (at === -1) return;
  const fd = openSync(path, 'r+');
  try {
    writeSync(fd, '\n'.repeat(Buffer.byteLength(line)), at);
  } finally {
    closeSync(fd);
  }
}

/** Whether another process has changed the file since. */
const isOvertaken = ({ path, before, after }: Replaced): boolean => ![before, after].includes(readText(path));

/** Takes back what was noted in a file, the last change first. Its writer must have ended. */
export function undo(file: string): void {
  const entries = (readText(file) ?? '').split('\n').flatMap((text) => (tryJson(text) as UndoNote | undefined) ?? []);
  const stays = remembered((batch) =>
    entries.some((entry) => 'batch' in entry && entry.batch === batch && isOvertaken(entry)),
  );
  for (const entry of entries.reverse()) {
    if ('line' in entry) blank(entry.path, entry.size, entry.line);
    else if (!entry.batch || !stays(entry.batch)) withLock(entry.path, () => restore(entry));
  }
  removeFile(file);
}
