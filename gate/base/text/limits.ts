import { InputError } from '../errors/errors.ts';
import { oneLine } from './printable.ts';

// docs/limits.md has the table of all limits.

export const MIB = 2 ** 20;
/** Linux takes no longer path. */
export const MAX_PATH_LENGTH = 4096;
const MAX_PATTERN_LENGTH = 1000;
/** Matching can try every way to share a path out among the wildcards. */
const MAX_WILDCARDS = 12;

/** `size` is in bytes or characters. Check it before reading, where the file's size is known. */
export function requireSize(size: number, mebibytes: number, name: string, fix: string): void {
  if (size > mebibytes * MIB) throw new InputError(`${name} is larger than ${mebibytes} MiB`, fix);
}

/** A path that a diff or a request gives. */
export function requirePath(path: string, name: string): void {
  const flaw = path.includes('\0') ? 'has a NUL in it' : path.length > MAX_PATH_LENGTH && 'is over 4,096 characters';
  if (flaw) throw new InputError(`${name}: the path ${oneLine(path, 60)} ${flaw}`, 'Correct that path.');
}

export const isUsablePattern = (pattern: string): boolean =>
  pattern.length <= MAX_PATTERN_LENGTH && pattern.split(/\*+/).length <= MAX_WILDCARDS + 1;

export function requirePattern(pattern: string, name: string): string {
  if (isUsablePattern(pattern)) return pattern;
  throw new InputError(
    `${name}: the pattern "${oneLine(pattern, 60)}" has over 1,000 characters or ${MAX_WILDCARDS} wildcards`,
    'Write it as several simpler patterns.',
  );
}
