import { appendFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { copyAtomic, readBytes, statOf, writeAtomic } from './disk.ts';
import { sha256 } from './hash.ts';
import type { State } from './state.ts';

export const BLOBS = 'blobs';

/** A file that gains one byte for each unit stored, so that growth is known without adding the store up, or locking it. */
export const GROWTH = 'growth';
const UNIT_BYTES = 16_384;

export const grownBy = (state: State): number => (statOf(join(state.dir, GROWTH))?.size ?? 0) * UNIT_BYTES;

export const blobPath = (state: State, name: string): string => join(state.dir, BLOBS, name);

/** Storing a content again marks it as still in use. */
function store(state: State, name: string, size: number, write: (path: string) => void): void {
  const path = blobPath(state, name);
  if (state.dry) return;
  if (statOf(path)?.size === size) {
    utimesSync(path, Date.now() / 1000, Date.now() / 1000);
    return;
  }
  write(path);
  const units = Math.round(size / UNIT_BYTES);
  if (units > 0) appendFileSync(join(state.dir, GROWTH), Buffer.alloc(units));
}

/** Stores file contents under their SHA-256. */
export function saveBlob(state: State, bytes: Buffer, hash = sha256(bytes)): string {
  store(state, hash, bytes.length, (path) => writeAtomic(path, bytes));
  return hash;
}

/** Stores a file without reading it into memory. */
export function copyBlob(state: State, from: string, name: string, size: number): void {
  store(state, name, size, (path) => copyAtomic(from, path));
}

/** The stored bytes, or null if they are gone or no longer have their hash. */
export function readBlob(state: State, hash: string): Buffer | null {
  const bytes = /^[0-9a-f]{64}$/.test(hash) ? readBytes(join(state.dir, BLOBS, hash)) : null;
  return bytes && sha256(bytes) === hash ? bytes : null;
}
