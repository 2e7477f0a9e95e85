import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, Fault } from '../errors/errors.ts';
import { inFolder, listFolder, readText, removeFile, statOf } from './disk.ts';

const WAIT_MS = 8000;
/** A lock is held for milliseconds. One this old has lost its owner, whatever process has that pid now. */
const STALE_MS = 6000;

export const pause = (ms: number): void => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** A killed process that nobody has waited for, as happens in a container with no init, still takes signals. */
function isZombie(pid: number): boolean {
  try {
    return process.platform === 'linux' && /\) Z [^)]*$/.test(readText(`/proc/${pid}/stat`) ?? '');
  } catch {
    return false;
  }
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return !isZombie(pid);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Removes what killed processes left of their `writeAtomic` in a folder: for one file, or with no `name`, for any. */
export function removeLeftovers(folder: string, name?: string): void {
  for (const entry of listFolder(folder)) {
    const [, file, pid] = /^(.+)\.(\d+)\.tmp$/.exec(entry) ?? [];
    if (pid && (name ?? file) === file && !isRunning(Number(pid))) removeFile(join(folder, entry));
  }
}

/** Creates the file only if it does not exist. If it cannot be filled, it is not left there to keep others waiting. */
export function claim(path: string, content: string): boolean {
  let fd: number;
  try {
    fd = inFolder(path, () => openSync(path, 'wx'));
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
  try {
    writeFileSync(fd, content);
    return true;
  } catch (error) {
    removeFile(path);
    throw Object.assign(error as Error, { path });
  } finally {
    closeSync(fd);
  }
}

function isStale(lock: string, staleMs = STALE_MS): boolean {
  const stat = statOf(lock);
  const pid = Number(readText(lock));
  if (!stat) return false;
  if (Math.abs(Date.now() - stat.mtimeMs) > (pid > 0 ? staleMs : STALE_MS)) return true;
  // The owner may have released the lock and exited since it was read, and another process taken it.
  return pid > 0 && !isRunning(pid) && Number(readText(lock)) === pid;
}

/** Only one waiter at a time may break a lock, or a second could remove the one that the first has just taken. */
function breakIfStale(lock: string, staleMs = STALE_MS): void {
  if (!isStale(lock, staleMs)) return;
  const breaker = `${lock}.break`;
  if (claim(breaker, String(process.pid))) {
    if (isStale(lock, staleMs)) removeFile(lock);
    removeFile(breaker);
  } else if (isStale(breaker)) {
    removeFile(breaker);
  }
}

export function withLock<T>(path: string, action: () => T): T {
  const lock = `${path}.lock`;
  const giveUp = Date.now() + WAIT_MS;
  while (!claim(lock, String(process.pid))) {
    if (Date.now() > giveUp) throw new Fault(`${lock} is still locked`, 'If no gate process is running, delete it.');
    breakIfStale(lock);
    pause(3);
  }
  try {
    return action();
  } finally {
    removeFile(lock);
  }
}

/** Runs work that may take up to `staleMs`, unless another process is at it. It waits only for a lock that does not yet name its owner. */
export function unlessLocked<T>(path: string, staleMs: number, action: () => T): T | null {
  const lock = `${path}.lock`;
  if (!claim(lock, String(process.pid))) {
    while (readText(lock) === '' && !isStale(lock)) pause(3);
    breakIfStale(lock, staleMs);
    if (!claim(lock, String(process.pid))) return null;
  }
  try {
    return action();
  } finally {
    removeFile(lock);
  }
}
