import { join } from 'node:path';
import { Fault } from '../gate/errors.ts';
import { listFolder, readBytes, removeFile, writeTogether } from '../gate/state/disk.ts';
import { removeLeftovers } from '../gate/state/lock.ts';
import { ORIGIN, RUNTIME } from '../hooks/installs.ts';

/** The files beside the running CLI, the hook last, so that a new hook never runs without its siblings. */
function shipped(): string[] {
  const names = listFolder(__dirname).filter((name) => /\.([cm]js|wasm|txt)$/.test(name));
  if (!names.includes('hook.cjs')) throw new Fault(`hook.cjs is missing from ${__dirname}`, 'Install gate-hook again.');
  return [...names.filter((name) => name !== 'hook.cjs'), 'hook.cjs'];
}

/** The files of the runtime that are missing, or differ from this package's. */
export function staleRuntime(folder: string): string[] {
  return shipped().filter(
    (name) => !readBytes(join(folder, RUNTIME, name))?.equals(readBytes(join(__dirname, name)) ?? Buffer.alloc(0)),
  );
}

/** Copies the bundles into an install's folder, where they outlast `node_modules`. */
export function copyRuntime(folder: string): void {
  const dir = join(folder, RUNTIME);
  if (dir === __dirname) return;
  const stale = staleRuntime(folder);
  removeLeftovers(dir);
  const files = stale.map((name): [string, Buffer | string] => [
    join(dir, name),
    readBytes(join(__dirname, name)) ?? '',
  ]);
  writeTogether([...files, [join(dir, ORIGIN), join(__dirname, '..', 'package.json')]], 0o644);
  if (stale.length > 0) for (const name of listFolder(dir)) if (name.endsWith('.cache')) removeFile(join(dir, name));
}
