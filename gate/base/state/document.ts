import { dirname, join, sep } from 'node:path';
import { LowSync } from 'lowdb';
import type * as z from 'zod/mini';
import { Fault } from '../errors/errors.ts';
import { isRecord, tryJson } from '../text/json.ts';
import { readText } from './disk.ts';
import { withLock } from './lock.ts';
import { seal, unseal } from './seal.ts';
import { type State, save } from './state.ts';

/**
 * A versioned JSON file in the state folder. The shape checks a file that lacks its checksum, or has an older version. That is
 * rare, so it is built only then. A new field is either optional or comes with a new version.
 */
export interface Format<T> {
  version: number;
  shape(): z.ZodMiniType<T>;
  /** It has absolute paths under `root` or `cwd`, which must follow the repository when that is moved or copied. */
  rooted?: boolean;
}

/** The data as it would have been written in the state folder `to`. Each folder is `.git/gate` in its repository. */
function moved(data: object, from: string, to: string): unknown {
  const [old = '', now = ''] = [from, to].map((dir) => dirname(dirname(dir)));
  return JSON.parse(JSON.stringify(data), (key, value) =>
    (key === 'root' || key === 'cwd') && typeof value === 'string' && `${value}${sep}`.startsWith(`${old}${sep}`)
      ? now + value.slice(old.length)
      : value,
  );
}

export function readDocument<T>(state: State, name: string, format: Format<T>): T | null {
  const path = join(state.dir, name);
  const text = readText(path);
  if (text === null) return null;
  // What this version wrote, and nothing has touched since, needs no second look.
  const { version, written_in: from = state.dir, ...sealed } = unseal(text) ?? {};
  if (version === format.version) return (from === state.dir ? sealed : moved(sealed, String(from), state.dir)) as T;
  const stored = tryJson(text);
  if (isRecord(stored) && Number(stored.version) > format.version) {
    throw new Fault(`${path} was written by a newer gate`, 'Upgrade gate-hook, then run `gate install`.');
  }
  const result = format.shape().safeParse(stored);
  if (!result.success) throw new Fault(`${path} is damaged`, 'Move it away, and gate will start a new one.');
  return result.data;
}

export function writeDocument<T>(state: State, name: string, format: Format<T>, data: T): void {
  save(state, name, seal({ version: format.version, written_in: format.rooted ? state.dir : undefined, ...data }));
}

/** Reads, changes and writes a document under its lock. `change` edits the data in place. */
export function updateDocument<T, R>(
  state: State,
  name: string,
  format: Format<T>,
  empty: T,
  change: (data: T) => R,
): R {
  const update = (): R => {
    const db = new LowSync<T>(
      { read: () => readDocument(state, name, format), write: (data) => writeDocument(state, name, format, data) },
      empty,
    );
    db.read();
    const result = change(db.data);
    db.write();
    return result;
  };
  return state.dry ? update() : withLock(join(state.dir, name), update);
}
