import { readFileSync, statSync } from 'node:fs';
import { InputError } from '../../gate/base/errors/errors.ts';
import { requireSize } from '../../gate/base/text/limits.ts';
import { oneLine } from '../../gate/base/text/printable.ts';
import { stdinBytes } from './context.ts';

/** The bytes of a file that an option names, or of stdin for `-`. `what` says what the file is for. */
export function inputBytes(file: string, what: string): Buffer {
  if (file === '-') return stdinBytes();
  const stat = statSync(file, { throwIfNoEntry: false });
  requireSize(stat?.size ?? 0, 128, `the ${what} ${oneLine(file)}`, 'Check the path, or split it.');
  if (stat && !stat.isDirectory()) return readFileSync(file);
  throw new InputError(`the ${what} ${oneLine(file)} ${stat ? 'is a folder' : 'does not exist'}`, 'Check the path.');
}

export const inputName = (file: string): string => (file === '-' ? 'stdin' : oneLine(file));
