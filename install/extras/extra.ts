import { isUtf8 } from 'node:buffer';
import { rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../gate/base/errors/errors.ts';
import { ancestors, realPath, withSlashes } from '../../gate/base/repo/paths.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes, readText, removeFile, statOf, writeAtomic } from '../../gate/base/state/disk.ts';
import { fileNameFor } from '../../gate/base/state/file-name.ts';
import { sha256 } from '../../gate/base/state/hash.ts';
import { ALL_HOSTS } from '../../hooks/hosts.ts';
import { replaceFile } from '../files/replace.ts';
import { type InstallTarget, installFolderOf, readTarget } from '../files/targets.ts';

/** gate's part of a file besides the hooks': an MCP entry, or the guide. The rest of the file keeps its bytes. */
export interface Extra extends InstallTarget {
  kind: 'mcp' | 'guide';
  /** The text with gate's part in it and up to date. */
  add(text: string): string;
  /** What the text may have been before `add`, the likeliest first. None if it has no part of gate's. */
  remove(text: string): string[];
}

export interface ExtraChange extends Omit<Extra, 'add' | 'remove'> {
  changed: boolean;
  /** Makes the change. */
  write(): void;
}

export const UNCHANGED = 'Nothing was changed.';

export function readExtra(target: InstallTarget): { bytes: Buffer | null; text: string; encoding: BufferEncoding } {
  const bytes = readTarget(target);
  if (bytes?.includes(0))
    throw new InputError(`${target.file} is not UTF-8`, `Save it as UTF-8 and try again. ${UNCHANGED}`);
  const encoding = bytes && !isUtf8(bytes) ? 'latin1' : 'utf8';
  return { bytes, text: bytes?.toString(encoding) ?? '', encoding };
}

/** Holds the hash of a file that was there before gate added to it. It is no copy, since such files hold other servers' keys. */
const traceOf = (project: Project, { level, path }: InstallTarget): string =>
  join(installFolderOf(project, level), 'before-install', `${fileNameFor(path)}.sha256`);

function save({ path, level }: InstallTarget, bytes: Buffer): void {
  replaceFile(path, bytes, level === 'user' ? 0o600 : 0o644);
}

export function adding(project: Project, { add, remove, ...extra }: Extra): ExtraChange {
  const { bytes, text, encoding } = readExtra(extra);
  const after = add(text);
  const write = (): void => {
    if (after === text) return;
    if (bytes && remove(text).length === 0) writeAtomic(traceOf(project, extra), sha256(text));
    save(extra, Buffer.from(after, encoding));
  };
  return { ...extra, changed: after !== text, write };
}

/** Whether a folder is one on the way from a project's root to a host's settings or skill. */
function isHostFolder(absolute: string): boolean {
  const files = ALL_HOSTS.flatMap(({ settings, guide }) => [...settings.projectFiles, guide.skill ?? '']);
  const folders = files.flatMap((file) => [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index)));
  return folders.some((folder) => withSlashes(absolute).endsWith(`/${folder}`));
}

export function removeWithFolders(path: string): void {
  removeFile(path);
  try {
    for (const folder of ancestors(dirname(path))) {
      if (!isHostFolder(folder)) return;
      rmdirSync(folder);
    }
  } catch {}
}

export function removing(project: Project, { add: _, remove, ...extra }: Extra): ExtraChange {
  // A file that cannot be read as text has never been written to.
  const isText = !statOf(realPath(extra.path))?.isDirectory() && !readBytes(extra.path)?.includes(0);
  const { text, encoding } = isText ? readExtra(extra) : { text: '', encoding: 'utf8' as const };
  const options = remove(text);
  const write = (): void => {
    const trace = readText(traceOf(project, extra));
    const after = options.find((option) => sha256(option) === trace) ?? options[0];
    if (after === undefined) return;
    if (trace === null && /^\s*(\{\s*\})?\s*$/.test(after)) removeWithFolders(realPath(extra.path));
    else save(extra, Buffer.from(after, encoding));
    removeFile(traceOf(project, extra));
  };
  return { ...extra, changed: options.length > 0, write };
}
