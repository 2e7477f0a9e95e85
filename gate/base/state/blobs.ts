import { appendFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { readBytes, statOf } from './disk.ts';
import { sha256 } from './hash.ts';
import { type State, save } from './state.ts';

export const BLOBS = 'blobs';

/** A file that gains one byte for each unit stored, so that growth is known without adding the store up, or locking it. */
export const GROWTH = 'growth';
const UNIT_BYTES = 16_384;

export const grownBy = (state: State): number => (statOf(join(state.dir, GROWTH))?.size ?? 0) * UNIT_BYTES;

/** Stores file contents under their SHA-256. Storing them again marks them as still in use. */
export function saveBlob(state: State, bytes: Buffer, hash = sha256(bytes)): string {
  const path = join(state.dir, BLOBS, hash);
  if (state.dry) return hash;
  if (statOf(path)?.size === bytes.length) {
    utimesSync(path, Date.now() / 1000, Date.now() / 1000);
    return hash;
  }
  save(state, join(BLOBS, hash), bytes);
  const units = Math.round(bytes.length / UNIT_BYTES);
  if (units > 0) appendFileSync(join(state.dir, GROWTH), Buffer.alloc(units));
  return hash;
}

/** The stored bytes, or null if they are gone or no longer have their hash. */
export function readBlob(state: State, hash: string): Buffer | null {
  const bytes = /^[0-9a-f]{64}$/.test(hash) ? readBytes(join(state.dir, BLOBS, hash)) : null;
  return bytes && sha256(bytes) === hash ? bytes : null;
}
