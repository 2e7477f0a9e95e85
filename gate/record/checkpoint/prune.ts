import { join } from 'node:path';
import { blobName } from '../../base/repo/content-id.ts';
import type { Project } from '../../base/repo/project.ts';
import { BLOBS, GROWTH, grownBy } from '../../base/state/blobs.ts';
import { listFolder, readText, removeFile, statOf } from '../../base/state/disk.ts';
import { removeLeftovers } from '../../base/state/lock.ts';
import { discard, type State, save } from '../../base/state/state.ts';
import { DAY_MS, readApprovals } from '../approvals/approval-store.ts';
import { CANDIDATES, readStored } from '../approvals/candidate-store.ts';
import { openCalls, type Snapshot } from '../authorship/open-calls.ts';
import { CALLS } from '../authorship/state-names.ts';
import { owedContents } from '../session/obligation-store.ts';
import { CAPS } from './caps.ts';
import { recentCheckpoints, retireSessions } from './checkpoint-log.ts';

const KEEP_MS = 30 * DAY_MS;
const PROMISED_MS = 7 * DAY_MS;
/** Contents of this rank are never removed. */
const KEPT = 3;

/** A file with the store's size when it was last pruned. */
export const PRUNED = 'pruned';

const idsIn = ({ files, loose }: Snapshot): (string | null)[] => [
  ...files.map(([, id]) => id),
  ...(loose?.nested.flatMap(({ tree }) => idsIn(tree)) ?? []),
];

/** How much each stored content is still needed, by its name in the store. What has no entry goes first. */
function ranks(project: Project): Map<string, number> {
  const { state } = project;
  const rank = new Map<string, number>();
  const raise = (ids: (string | null | undefined)[], to: number): void => {
    for (const name of ids.flatMap((id) => (id ? blobName(id) : []))) rank.set(name, Math.max(to, rank.get(name) ?? 0));
  };
  const checkpoints = recentCheckpoints(state).filter(({ at }) => Date.now() - at < KEEP_MS);
  const results = new Set<string | null>();
  for (const { at, reason, destructive, steps } of checkpoints) {
    for (const { before, after, commit, inferred, owner } of steps) {
      // A database that each test run rewrites would otherwise fill the store. Its first version is the one to keep.
      const unnamed = inferred || owner === 'unattributed';
      const passing = unnamed && after !== null && results.has(before);
      const promised = Date.now() - at < PROMISED_MS && !commit && !passing;
      raise([before], promised ? KEPT : destructive || reason !== 'command' ? 2 : 1);
      raise([after], 0.5);
      if (unnamed) results.add(after);
    }
  }
  for (const { files = [] } of checkpoints)
    raise(
      files.map(([, id]) => id),
      2,
    );
  for (const id of new Set(checkpoints.map(({ session }) => session))) raise(owedContents(project, id), 2);
  const { approvals, holds } = readApprovals(state);
  const waiting = [...approvals, ...holds].flatMap(({ id }) => readStored(state, id)?.files ?? []);
  raise(
    waiting.flatMap(({ before, after, guess }) => [before, after, guess]),
    KEPT,
  );
  for (const call of openCalls(project)) {
    if (call.kind === 'write')
      raise(
        call.files.flatMap(({ before, after }) => [before, after]),
        KEPT,
      );
    else if (call.tree) raise(idsIn(call.tree), KEPT);
  }
  return rank;
}

function storedIn({ state }: Project, folder: string): { name: string; path: string; size: number; used: number }[] {
  return listFolder(join(state.dir, folder)).flatMap((name) => {
    const path = join(state.dir, folder, name);
    const stat = statOf(path);
    return stat ? [{ name, path, size: stat.size, used: stat.mtimeMs }] : [];
  });
}

const isOld = (used: number): boolean => Date.now() - used > KEEP_MS;

/** Removes the copies that have expired, and the least needed ones that do not fit in `room`. Returns the size of the rest. */
function evict(project: Project, room: number): number {
  const blobs = storedIn(project, BLOBS);
  let total = blobs.reduce((sum, { size }) => sum + size, 0);
  if (total > room || blobs.some(({ used }) => isOld(used))) {
    const rank = ranks(project);
    const rankOf = ({ name }: { name: string }): number => rank.get(name) ?? 0;
    total = 0;
    for (const blob of blobs.sort((a, b) => rankOf(b) - rankOf(a) || b.used - a.used)) {
      const expired = rankOf(blob) === 0 && isOld(blob.used);
      if (rankOf(blob) >= KEPT || (total + blob.size <= room && !expired)) total += blob.size;
      else if (!project.state.dry) removeFile(blob.path);
    }
  }
  discard(project.state, GROWTH);
  save(project.state, PRUNED, String(total));
  return total;
}

const roomBeside = (stored: number): number => Math.max(CAPS.alwaysBytes, CAPS.storeBytes - stored);

/** What the store can take as it is. */
export const freeRoom = (state: State): number =>
  roomBeside(Number(readText(join(state.dir, PRUNED))) + grownBy(state));

/** What the store can take once copies that are not promised have made way for `bytes` more. */
export function makeRoom(project: Project, bytes: number): number {
  const free = freeRoom(project.state);
  return bytes <= free || bytes > CAPS.storeBytes ? free : roomBeside(evict(project, CAPS.storeBytes - bytes));
}

/**
 * Keeps the store under its cap, and drops what has not been used for a month. It runs once a day, and whenever the store has
 * grown by an eighth of the cap. The ledger is never pruned.
 */
export function prune(project: Project, cap = CAPS.storeBytes): void {
  const { state } = project;
  const last = statOf(join(state.dir, PRUNED))?.mtimeMs ?? 0;
  if (state.dry || (Date.now() - last < DAY_MS && grownBy(state) < cap / 8)) return;
  for (const { path, used } of storedIn(project, CANDIDATES)) if (isOld(used)) removeFile(path);
  retireSessions(state, isOld);
  for (const folder of ['', BLOBS, CALLS]) removeLeftovers(join(state.dir, folder));
  // No later process wants the lock of a call that is closed, so none would break it.
  for (const { name, path, used } of storedIn(project, CALLS))
    if (!name.endsWith('.json') && Date.now() - used > DAY_MS) removeFile(path);
  // The room left is for what is stored before the next run.
  evict(project, cap * 0.625);
}
