import { join } from 'node:path';
import type { Project } from '../../base/repo/project.ts';
import { BLOBS, GROWTH, grownBy } from '../../base/state/blobs.ts';
import { listFolder, removeFile, statOf } from '../../base/state/disk.ts';
import { removeLeftovers } from '../../base/state/lock.ts';
import { discard, save } from '../../base/state/state.ts';
import { DAY_MS, readApprovals } from '../approvals/approval-store.ts';
import { CANDIDATES, readStored } from '../approvals/candidate-store.ts';
import { openCalls } from '../authorship/open-calls.ts';
import { CALLS } from '../authorship/state-names.ts';
import { owedContents } from '../session/obligation-store.ts';
import { CAPS } from './caps.ts';
import { recentCheckpoints, retireSessions } from './checkpoint-log.ts';
import { PRUNED } from './contents.ts';

const KEEP_MS = 30 * DAY_MS;

/** How much each stored content is still needed. What has no entry goes first. */
function ranks(project: Project): Map<string | null, number> {
  const { state } = project;
  const rank = new Map<string | null, number>();
  const raise = (ids: (string | null)[], to: number): void => {
    for (const id of ids) rank.set(id, Math.max(to, rank.get(id) ?? 0));
  };
  const checkpoints = recentCheckpoints(state);
  for (const { reason, destructive, steps, files = [] } of checkpoints) {
    raise(
      [...steps.map(({ before }) => before), ...files.map(([, id]) => id)],
      destructive || (reason !== 'command' && reason !== 'write') ? 2 : 1,
    );
    raise(
      steps.map(({ after }) => after),
      0.5,
    );
  }
  for (const id of new Set(checkpoints.map(({ session }) => session))) raise(owedContents(project, id), 2);
  const { approvals, holds } = readApprovals(state);
  const waiting = [...approvals, ...holds].flatMap(({ id }) => readStored(state, id)?.files ?? []);
  raise(
    waiting.flatMap(({ before, after, guess = null }) => [before, after, guess]),
    3,
  );
  for (const call of openCalls(project)) {
    raise(
      call.kind === 'write'
        ? call.files.flatMap(({ before, after }) => [before, after])
        : (call.tree?.files.map(([, id]) => id) ?? []),
      3,
    );
  }
  return rank;
}

function entriesOf({ state }: Project, folder: string): { name: string; path: string; size: number; used: number }[] {
  return listFolder(join(state.dir, folder)).flatMap((name) => {
    const path = join(state.dir, folder, name);
    const stat = statOf(path);
    return stat ? [{ name, path, size: stat.size, used: stat.mtimeMs }] : [];
  });
}

/**
 * Keeps the store under its cap, and drops what has not been used for a month. It runs once a day, and whenever the store has
 * grown by an eighth of the cap. The ledger is never pruned.
 */
export function prune(project: Project, cap = CAPS.storeBytes): void {
  const { state } = project;
  const last = statOf(join(state.dir, PRUNED))?.mtimeMs ?? 0;
  if (state.dry || (Date.now() - last < DAY_MS && grownBy(state) < cap / 8)) return;
  discard(state, GROWTH);
  save(state, PRUNED, '');
  const isOld = (used: number): boolean => Date.now() - used > KEEP_MS;
  for (const { path, used } of entriesOf(project, CANDIDATES)) if (isOld(used)) removeFile(path);
  retireSessions(state, isOld);
  for (const folder of ['', BLOBS, CALLS]) removeLeftovers(join(state.dir, folder));
  // No later process wants the lock of a call that is closed, so none would break it.
  for (const { name, path, used } of entriesOf(project, CALLS))
    if (!name.endsWith('.json') && Date.now() - used > DAY_MS) removeFile(path);

  // The room left is for what is stored before the next run.
  const room = cap * 0.625;
  const blobs = entriesOf(project, BLOBS);
  if (blobs.reduce((sum, { size }) => sum + size, 0) <= room && !blobs.some(({ used }) => isOld(used))) return;
  const rank = ranks(project);
  const rankOf = ({ name }: { name: string }): number => rank.get(name) ?? 0;
  let total = 0;
  for (const blob of blobs.sort((a, b) => rankOf(b) - rankOf(a) || b.used - a.used)) {
    if (rankOf(blob) < 3 && (total + blob.size > room || isOld(blob.used))) removeFile(blob.path);
    else total += blob.size;
  }
  save(state, PRUNED, '');
}
