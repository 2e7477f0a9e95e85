import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '../gate/base/errors/errors.ts';
import { PACKED, packedFile } from '../gate/base/loader/packed.ts';
import { listFolder, readBytes, removeFile, writeTogether } from '../gate/base/state/disk.ts';
import { removeLeftovers } from '../gate/base/state/lock.ts';
import { ORIGIN, RUNTIME } from '../hooks/installs.ts';

type RuntimeFile = [name: string, bytes: Buffer];

/** A bundle that ends in packed code is installed as that code, and then its launcher. */
function partsOf(name: string): RuntimeFile[] {
  const bytes = readFileSync(join(__dirname, name));
  const at = bytes.lastIndexOf(`\n${PACKED}`) + 1;
  const hash = at > 0 && /^[0-9a-f]+(?=,)/.exec(bytes.toString('latin1', at + PACKED.length, at + 100))?.[0];
  if (!hash) return [[name, bytes]];
  return [
    [packedFile(name, hash), bytes.subarray(at)],
    [name, bytes.subarray(0, at)],
  ];
}

/** The files beside the running CLI, the hook last, so that a new hook never runs without its siblings. */
function shipped(): RuntimeFile[] {
  const names = listFolder(__dirname).filter((name) => /\.([cm]js|wasm|txt)$/.test(name));
  if (!names.includes('hook.cjs')) throw new Fault(`hook.cjs is missing from ${__dirname}`, 'Install gate-hook again.');
  return [...names.filter((name) => name !== 'hook.cjs'), 'hook.cjs'].flatMap(partsOf);
}

const staleIn = (dir: string, files: RuntimeFile[]): RuntimeFile[] =>
  files.filter(([name, bytes]) => !readBytes(join(dir, name))?.equals(bytes));

/** The files of the runtime that are missing, or differ from this package's. */
export const staleRuntime = (folder: string): string[] =>
  staleIn(join(folder, RUNTIME), shipped()).map(([name]) => name);

/** Copies the bundles into an install's folder, where they outlast `node_modules`. */
export function copyRuntime(folder: string): void {
  const dir = join(folder, RUNTIME);
  if (dir === __dirname) return;
  const files = shipped();
  const stale = staleIn(dir, files).map(([name, bytes]): RuntimeFile => [join(dir, name), bytes]);
  removeLeftovers(dir);
  writeTogether([...stale, [join(dir, ORIGIN), join(__dirname, '..', 'package.json')]], 0o644);
  const isOld = (name: string): boolean =>
    name.endsWith('.cache') ? stale.length > 0 : name.endsWith('.txt') && !files.some(([kept]) => kept === name);
  for (const name of listFolder(dir).filter(isOld)) removeFile(join(dir, name));
}
