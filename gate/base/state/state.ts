import { accessSync, constants } from 'node:fs';
import { dirname, join } from 'node:path';
import { removeFile, statOf, writeAtomic } from './disk.ts';
import { noteRemoving, noteReplacing } from './undo.ts';

/** gate's folder for one repository. With `dry` set it is read as usual, and nothing is written to it. */
export interface State {
  dir: string;
  dry: boolean;
}

/** Changes with the same `batch` are undone together or not at all. */
export function save(state: State, name: string, text: string, batch?: string): void {
  if (state.dry) return;
  noteReplacing(join(state.dir, name), text, batch);
  writeAtomic(join(state.dir, name), text);
}

/** Whether this process was the one to remove the entry. */
export function discard(state: State, name: string, batch?: string): boolean {
  if (state.dry) return false;
  noteRemoving(join(state.dir, name), batch);
  return removeFile(join(state.dir, name));
}

/** False inside a sandbox that mounts `.git` read-only. */
export function isWritable(state: State): boolean {
  let dir = state.dir;
  while (!statOf(dir)) dir = dirname(dir);
  try {
    accessSync(dir, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
