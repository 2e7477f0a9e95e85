import { closeSync, fstatSync, openSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readLines } from '../text/lines.ts';
import { maskFields } from '../text/mask-fields.ts';
import { inFolder, statOf } from './disk.ts';
import { seal, unseal } from './seal.ts';
import type { State } from './state.ts';
import { noteAppending } from './undo.ts';

/** Appends one line of JSON, masked and with its checksum, in a single write, which needs no lock. */
export function appendSealed(state: State, name: string, value: object): void {
  if (state.dry) return;
  const path = join(state.dir, name);
  const fd = inFolder(path, () => openSync(path, 'a+', 0o600));
  try {
    // After a crash the last line may be torn. Starting a new one keeps the damage to that record.
    const { size } = fstatSync(fd);
    const last = Buffer.from('\n');
    if (size > 0) readSync(fd, last, 0, 1, size - 1);
    const line = seal(maskFields(value));
    noteAppending(path, size, line);
    writeFileSync(fd, `${last[0] === 10 ? '' : '\n'}${line}\n`);
  } finally {
    closeSync(fd);
  }
}

/** Reads the lines from a byte offset on. Those that fail their checksum are counted and skipped. */
export function readSealed(
  state: State,
  name: string,
  from: number,
  onValue: (value: Record<string, unknown>) => void,
  enough?: number,
): { offset: number; damaged: number } {
  const path = join(state.dir, name);
  const size = statOf(path)?.size ?? 0;
  if (size === 0) return { offset: 0, damaged: 0 };
  let damaged = 0;
  const onLine = (line: Buffer): void => {
    const value = unseal(line.toString('utf8'));
    if (value) onValue(value);
    else if (line.length > 0) damaged++;
  };
  const { offset, rest } = readLines(path, from > size ? 0 : from, onLine, enough);
  return { offset, damaged: damaged + (rest.length > 0 ? 1 : 0) };
}
