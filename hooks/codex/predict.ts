import { isUtf8 } from 'node:buffer';
import { dirname, resolve } from 'node:path';
import { entryBytes } from '../../gate/base/repo/disk-entry.ts';
import { ancestors, realEntry, realPath } from '../../gate/base/repo/paths.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { MAX_PATH_LENGTH } from '../../gate/base/text/limits.ts';
import type { Write, WritePlan } from '../../gate/record/model/candidate.ts';
import { applyChunks } from '../edits/patch-chunks.ts';
import { looksLikePatch, type Operation, PatchError, parsePatch, pathsIn } from '../edits/patch-syntax.ts';

/** The disk as the operations so far have left it. */
class Overlay {
  readonly writes = new Map<string, Write>();

  /** A symlink that an earlier operation removed is no longer followed. */
  private follow(spelled: string): string {
    return this.writes.has(realEntry(spelled)) ? realEntry(spelled) : realPath(spelled);
  }

  private bytes(absolute: string): Buffer | null {
    const known = this.writes.get(absolute);
    return known ? known.after : entryBytes(absolute);
  }

  private set(absolute: string, spelled: string, after: Buffer | null): void {
    this.writes.set(absolute, {
      ...(this.writes.get(absolute) ?? { absolute, spelled, before: entryBytes(absolute) }),
      after,
    });
  }

  read(spelled: string, name: string): string {
    const bytes = this.bytes(this.follow(spelled));
    if (!bytes) throw new PatchError(`${name} is not an existing file`);
    if (!isUtf8(bytes)) throw new PatchError(`${name} is not UTF-8`);
    return bytes.toString('utf8');
  }

  write(spelled: string, name: string, text: string): void {
    const absolute = this.follow(spelled);
    const isFile = (path: string): boolean =>
      this.writes.has(path) ? this.bytes(path) !== null : statOf(path)?.isDirectory() === false;
    if (statOf(absolute)?.isDirectory() || [...ancestors(dirname(absolute))].some(isFile))
      throw new PatchError(`${name} cannot be a file`);
    this.set(absolute, spelled, Buffer.from(text));
  }

  remove(spelled: string): void {
    this.set(realEntry(spelled), spelled, null);
  }
}

/** What an operation would put in its file. It throws if the operation does not fit the file. */
function derive(disk: Overlay, operation: Operation, cwd: string): string {
  if (operation.type === 'add') return operation.content;
  const text = disk.read(resolve(cwd, operation.path), operation.path);
  return operation.type === 'update' ? applyChunks(operation.path, text, operation.chunks) : '';
}

function perform(disk: Overlay, operation: Operation, cwd: string): void {
  const text = derive(disk, operation, cwd);
  const moveTo = operation.type === 'update' ? operation.moveTo : null;
  if (operation.type !== 'delete') disk.write(resolve(cwd, moveTo ?? operation.path), moveTo ?? operation.path, text);
  if (operation.type === 'delete' || moveTo !== null) disk.remove(resolve(cwd, operation.path));
}

export const targetsOf = (patch: string, cwd: string): string[] =>
  pathsIn(patch)
    .map((path) => resolve(cwd, path))
    .filter(({ length }) => length <= MAX_PATH_LENGTH);

/** A patch that Codex is expected to refuse is bound by its text, so that a wrong prediction cannot get it past the rules. */
function refused(patch: string, cwd: string, why: string): WritePlan {
  const paths = new Map(targetsOf(patch, cwd).map((spelled) => [realPath(spelled), spelled]));
  const writes = [...paths].map(([absolute, spelled]) => {
    const before = entryBytes(absolute);
    return { absolute, spelled, before, after: before, input: patch };
  });
  return { writes, refusal: why };
}

/**
 * What a patch will write. Codex first checks every operation against the disk, and then performs them in order;
 * a failure in that second stage keeps the earlier writes.
 */
export function planPatch(patch: string, cwd: string): WritePlan {
  const disk = new Overlay();
  try {
    const operations = parsePatch(patch);
    const targets = new Set<string>();
    for (const operation of operations) {
      if (targets.has(resolve(cwd, operation.path)))
        throw new PatchError(`two operations have ${operation.path} as their target`);
      targets.add(resolve(cwd, operation.path));
      derive(disk, operation, cwd);
    }
    for (const operation of operations) perform(disk, operation, cwd);
    return { writes: [...disk.writes.values()] };
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    return disk.writes.size > 0
      ? { writes: [...disk.writes.values()], refusal: error.message }
      : refused(patch, cwd, error.message);
  }
}

export const planIfPatch = (text: string, cwd: string): WritePlan | null =>
  looksLikePatch(text) ? planPatch(text, cwd) : null;
