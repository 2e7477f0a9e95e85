import { basename, dirname } from 'node:path';
import { realPath } from '../../gate/base/repo/paths.ts';
import { statOf, writeAtomic } from '../../gate/base/state/disk.ts';
import { removeLeftovers } from '../../gate/base/state/lock.ts';

/** Replaces one of the person's files. It stays a symlink and keeps its mode, and a killed run's temporary file goes. */
export function replaceFile(path: string, data: Buffer | string, newMode = 0o644): void {
  const real = realPath(path);
  removeLeftovers(dirname(real), basename(real));
  writeAtomic(real, data, (statOf(real)?.mode ?? newMode) & 0o777);
}
