import { join } from 'node:path';
import { Fault } from '../gate/base/errors/errors.ts';
import { isInstalled } from '../gate/base/loader/bundles.ts';
import { listFolder, readBytes, removeFile, writeAtomic, writeTogether } from '../gate/base/state/disk.ts';
import { removeLeftovers } from '../gate/base/state/lock.ts';
import { stopEngine } from '../hooks/engine/control.ts';
import { NODE_PATHS } from '../hooks/old-node.ts';
import { ORIGIN, RUNTIME, sentinelFolder } from '../hooks/protocol/installs.ts';
import { HOOK_SCRIPT, hookScript, sentinelScript } from './files/hook-script.ts';
import { FIND_NODE, findNodeScript, nodePaths } from './files/node.ts';

/** The name of dist/hook.cjs in an install, where the launcher takes its place. The build puts it in. */
declare const HOOK_CODE: string;

type RuntimeFile = [name: string, bytes: Buffer];

function read(name: string): Buffer {
  const bytes = readBytes(join(__dirname, name));
  if (!bytes) throw new Fault(`${name} is missing from ${__dirname}`, 'Install gate-hook again.');
  return bytes;
}

/**
 * A program, with what starts it. The launcher is installed as `hook.cjs`, under the first line of the program. What starts
 * it comes last, so that it never runs without the others.
 */
const launched = (code: Buffer, script: string): RuntimeFile[] => [
  [FIND_NODE, Buffer.from(findNodeScript())],
  [HOOK_CODE, code],
  ['hook.cjs', Buffer.concat([code.subarray(0, code.indexOf('\n') + 1), read('launcher.cjs')])],
  [HOOK_SCRIPT, Buffer.from(script)],
];

/** The files beside the running CLI, which also runs from an install's own copy. */
function shipped(): RuntimeFile[] {
  const names = listFolder(__dirname).filter((name) => /\.([cm]js|wasm|txt)$/.test(name) && !/^hook[.-]/.test(name));
  const code = read(isInstalled(HOOK_CODE) ? HOOK_CODE : 'hook.cjs');
  return [...names.map((name): RuntimeFile => [name, read(name)]), ...launched(code, hookScript())];
}

const sentinelFiles = (): RuntimeFile[] => launched(read('sentinel.cjs'), sentinelScript());

const staleIn = (dir: string, files: RuntimeFile[]): RuntimeFile[] =>
  files.filter(([name, bytes]) => !readBytes(join(dir, name))?.equals(bytes));

/** The files of the runtime that are missing, or differ from this package's. */
export const staleRuntime = (folder: string): string[] =>
  staleIn(join(folder, RUNTIME), shipped()).map(([name]) => name);

export const staleSentinel = (): string[] => staleIn(sentinelFolder(), sentinelFiles()).map(([name]) => name);

function copyInto(dir: string, files: RuntimeFile[]): void {
  writeAtomic(join(dir, NODE_PATHS), nodePaths(), 0o644);
  if (dir === __dirname) return;
  const stale = staleIn(dir, files).map(([name, bytes]): RuntimeFile => [join(dir, name), bytes]);
  removeLeftovers(dir);
  writeTogether([...stale, [join(dir, ORIGIN), join(__dirname, '..', 'package.json')]], 0o644);
  const kept = new Set([ORIGIN, NODE_PATHS, ...files.flatMap(([name]) => [name, `${name}.cache`])]);
  const isOld = (name: string): boolean => !kept.has(name) && !name.endsWith('.tmp');
  for (const name of listFolder(dir).filter(isOld)) removeFile(join(dir, name));
}

/** Copies the bundles into an install's folder, where they outlast `node_modules`. */
export function copyRuntime(folder: string): void {
  copyInto(join(folder, RUNTIME), shipped());
  stopEngine(folder);
}

export const copySentinel = (): void => copyInto(sentinelFolder(), sentinelFiles());
