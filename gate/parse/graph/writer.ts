import { join } from 'node:path';
import type { Project } from '../../base/repo/project.ts';
import { readText, removeFile, statOf } from '../../base/state/disk.ts';
import { claim, isRunning } from '../../base/state/lock.ts';
import { save } from '../../base/state/state.ts';
import { indexEntry, indexPath } from './store.ts';

/** A build holds the lock for seconds. One this old has lost its owner, whatever process has that pid now. */
const STALE_MS = 15 * 60_000;
/** The time that a background build has to take the lock, before another is started. */
const STARTING_MS = 10_000;

export function isBeingWritten(project: Project): boolean {
  const lock = indexPath(project, 'writer.lock');
  const stat = statOf(lock);
  if (!stat) return false;
  const [pid, age] = [Number(readText(lock)), Math.abs(Date.now() - stat.mtimeMs)];
  return pid > 0 ? age < STALE_MS && isRunning(pid) : age < STARTING_MS;
}

/** Runs `work` as the index's only writer. It never waits: `work` gets null if it may not write. */
export function asWriter<T>(project: Project, work: (lock: string | null) => T): T {
  const lock = indexPath(project, 'writer.lock');
  if (project.state.dry || isBeingWritten(project) || !statOf(project.git?.gitDir ?? project.root)) return work(null);
  if (statOf(lock) && !isBeingWritten(project)) removeFile(lock);
  if (!claim(lock, String(process.pid))) return work(null);
  try {
    return work(lock);
  } finally {
    removeFile(lock);
  }
}

/** Has `gate index` run in a process of its own. Returns whether one is now under way. */
export function indexInBackground(project: Project): boolean {
  if (isBeingWritten(project)) return true;
  const cli = join(__dirname, 'cli.cjs');
  if (project.state.dry || !statOf(cli)) return false;
  const asked = statOf(indexPath(project, 'requested'));
  if (asked && Math.abs(Date.now() - asked.mtimeMs) < STARTING_MS) return true;
  save(project.state, indexEntry(project, 'requested'), '');
  const { spawn } = require('node:child_process') as typeof import('node:child_process');
  const options = { cwd: project.root, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [cli, 'index', '--background'], options)
    .on('error', () => removeFile(indexPath(project, 'requested')))
    .unref();
  return true;
}
