import { basename, dirname, join, sep } from 'node:path';
import { LowSync } from 'lowdb';
import { DataFileSync } from 'lowdb/node';
import type * as z from 'zod/mini';
import { Fault } from '../errors/errors.ts';
import { isRecord, tryJson } from '../text/json.ts';
import { maskFields } from '../text/mask-fields.ts';
import { removeFile, statOf } from './disk.ts';
import { withLock } from './lock.ts';
import { seal, unseal } from './seal.ts';
import type { State } from './state.ts';
import { noteReplacing } from './undo.ts';

/**
 * A versioned JSON file in the state folder. The shape checks a file that lacks its checksum, or has an older version. That is
 * rare, so it is built only then. A new field is either optional or comes with a new version.
 */
export interface Format<T> {
  version: number;
  shape(): z.ZodMiniType<T>;
  /** It has absolute paths under `root` or `cwd`, which must follow the repository when that is moved or copied. */
  rooted?: boolean;
  /** It holds only copies or listings of files, which stay exact. Any other document has its secrets masked. */
  verbatim?: boolean;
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

function parse<T>(state: State, path: string, format: Format<T>, text: string): T {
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

const fileAt = <T>(state: State, path: string, format: Format<T>): DataFileSync<T> =>
  new DataFileSync(path, {
    parse: (text) => parse(state, path, format, text),
    stringify(data) {
      const text = seal({
        version: format.version,
        written_in: format.rooted ? state.dir : undefined,
        ...(format.verbatim ? data : maskFields(data)),
      });
      noteReplacing(path, text);
      return text;
    },
  });

/** lowdb writes through a temporary file with a fixed name and the default mode. So the caller holds the document's lock. */
function writePrivately(path: string, write: () => void): void {
  const mask = process.umask(0o077);
  try {
    write();
  } catch (error) {
    removeFile(join(dirname(path), `.${basename(path)}.tmp`));
    throw Object.assign(error as Error, { path });
  } finally {
    process.umask(mask);
  }
}

export function readDocument<T>(state: State, name: string, format: Format<T>): T | null {
  const path = join(state.dir, name);
  return statOf(path) && fileAt(state, path, format).read();
}

export function writeDocument<T>(state: State, name: string, format: Format<T>, data: T): void {
  const path = join(state.dir, name);
  if (!state.dry) withLock(path, () => writePrivately(path, () => fileAt(state, path, format).write(data)));
}

/** Reads, changes and writes a document under its lock. `change` edits the data in place. */
export function updateDocument<T, R>(
  state: State,
  name: string,
  format: Format<T>,
  empty: T,
  change: (data: T) => R,
): R {
  if (state.dry) return change(readDocument(state, name, format) ?? empty);
  const path = join(state.dir, name);
  return withLock(path, () => {
    const db = new LowSync(fileAt(state, path, format), empty);
    db.read();
    const result = change(db.data);
    writePrivately(path, () => db.write());
    return result;
  });
}
