import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { statOf } from '../../base/state/disk.ts';

// A process that stays reads the same few shards call after call. A shard's file ends with its checksum, which therefore tells
// whether the one in memory is still the one on disk.

export type Shard = ReadonlyMap<string, unknown>;

const MAX_BYTES = 4 * 2 ** 20;
const END_BYTES = 26;

/** The one that was used longest ago comes first. */
const kept = new Map<string, { end: string; size: number; shard: Shard }>();
let keptBytes = 0;

function endOf(path: string): { end: string; size: number } {
  const fd = openSync(path, 'r');
  try {
    const [{ size }, bytes] = [fstatSync(fd), Buffer.alloc(END_BYTES)];
    readSync(fd, bytes, 0, END_BYTES, Math.max(0, size - END_BYTES));
    return { end: bytes.toString('latin1'), size };
  } finally {
    closeSync(fd);
  }
}

function forget(path: string): void {
  keptBytes -= kept.get(path)?.size ?? 0;
  kept.delete(path);
}

/** Keeps a shard that has just been read from this text. */
export function keepShard(path: string, text: string, shard: Shard): void {
  forget(path);
  const size = Buffer.byteLength(text);
  kept.set(path, { end: text.slice(-END_BYTES), size, shard });
  keptBytes += size;
  for (const oldest of kept.keys()) {
    if (keptBytes <= MAX_BYTES) break;
    forget(oldest);
  }
}

export function keptShard(path: string): Shard | undefined {
  const known = kept.get(path);
  const now = known && statOf(path) && endOf(path);
  if (!known || now?.end !== known.end || now.size !== known.size) return undefined;
  kept.delete(path);
  kept.set(path, known);
  return known.shard;
}
