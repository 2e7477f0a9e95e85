import { mkdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, removeFile, statOf } from '../../gate/base/state/disk.ts';
import { claim, isRunning, pause } from '../../gate/base/state/lock.ts';
import { INSTALLED, RUNTIME } from '../protocol/installs.ts';

// Finding, starting and stopping the engine of an install. `folder` is that install's folder.

export const ENGINE = 'engine';
/** A file beside it, left by `gate install --no-engine`. */
export const NO_ENGINE = 'no-engine';
/** In the engine's folder: a link to `PID.sock`, which makes that process the engine. */
export const SOCKET = 'socket';
/** In the engine's folder: a ticket for each call under way, and the notes by which it can be undone. */
export const TICKETS = 'calls';
export const STARTING = 'starting';

const PROGRAM = 'engine.cjs';
/** An engine that cannot start, as on a disk that has no sockets, is tried no more often than this. */
const RETRY_MS = 10_000;
const ENDING_MS = 2000;

const childProcess = (): typeof import('node:child_process') => require('node:child_process');

/** The end of an engine's command line. The inode outlasts a move of the repository, and is not a copy's. */
const wordsOf = (folder: string): string[] => [PROGRAM, String(statOf(join(folder, ENGINE))?.ino)];

function commandLine(pid: number): string {
  if (process.platform === 'linux') return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
  return childProcess().execFileSync('/bin/ps', ['-ww', '-o', 'command=', '-p', String(pid)], { encoding: 'utf8' });
}

/** Another program may have the pid of an engine that has ended. */
function isEngine(folder: string, pid: number): boolean {
  try {
    return pid > 0 && commandLine(pid).trimEnd().endsWith(wordsOf(folder).join(' '));
  } catch {
    return false;
  }
}

export function linkedPid(folder: string): number {
  try {
    return Number.parseInt(readlinkSync(join(folder, ENGINE, SOCKET)), 10);
  } catch {
    return 0;
  }
}

/** The pid of the engine, if one is running. */
export function runningEngine(folder: string): number | null {
  const pid = linkedPid(folder);
  return isEngine(folder, pid) ? pid : null;
}

/** Ends it at once, and says whether it was running. That is safe at any moment, since the hook takes over a call under way. */
export function killEngine(folder: string, pid = linkedPid(folder)): boolean {
  if (!isEngine(folder, pid)) return false;
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    return false;
  }
  for (const until = Date.now() + ENDING_MS; isRunning(pid) && Date.now() < until; ) pause(2);
  return true;
}

export function stopEngine(folder: string): boolean {
  const pid = linkedPid(folder);
  const wasRunning = killEngine(folder, pid);
  for (const name of [SOCKET, `${pid}.sock`, STARTING]) removeFile(join(folder, ENGINE, name));
  return wasRunning;
}

/** A session that was open during `gate uninstall` still runs its hooks, and must leave no engine. */
export const isEngineWanted = (folder: string): boolean =>
  listFolder(join(folder, INSTALLED)).length > 0 && !statOf(join(folder, NO_ENGINE));

/** Starts one unless one is running or starting, and does not wait for it. */
export function startEngine(folder: string): void {
  const program = join(folder, RUNTIME, PROGRAM);
  if (!statOf(program) || !isEngineWanted(folder) || runningEngine(folder)) return;
  const cwd = join(folder, ENGINE);
  const marker = join(cwd, STARTING);
  mkdirSync(join(cwd, TICKETS), { recursive: true, mode: 0o700 });
  if (Math.abs(Date.now() - (statOf(marker)?.mtimeMs ?? Date.now())) > RETRY_MS) removeFile(marker);
  if (!claim(marker, '')) return;
  childProcess()
    .spawn(process.execPath, [program, ...wordsOf(folder).slice(1)], { cwd, detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}
