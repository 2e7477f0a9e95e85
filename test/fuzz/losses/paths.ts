// A generated path is relative to the project and has one character for each byte, so that it need not be UTF-8.
import { isUtf8 } from 'node:buffer';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

/** Where the project is, under the throwaway home. gate takes a temporary folder outside the home for scratch. */
export const PROJECT = 'work/app';
export const DOCUMENTS = '../../Documents';

export const bytesOf = (path) => Buffer.from(path, 'latin1');
export const fromText = (text) => Buffer.from(text).toString('latin1');
export const isText = (path) => isUtf8(bytesOf(path));
export const isOutside = (path) => path.startsWith('../');
export const onDisk = (app, path) => bytesOf(resolve(fromText(app.root), path));

/** The path as a word of bash. */
export function quoted(path) {
  if (path.startsWith(`${DOCUMENTS}/`)) return `~/Documents/${quoted(path.slice(DOCUMENTS.length + 1))}`;
  const word = path.startsWith('-') ? `./${path}` : path;
  if (/^[\w./-]+$/.test(word)) return word;
  if (isText(word) && !/['\n]/.test(word)) return `'${bytesOf(word)}'`;
  return `$'${word.replace(/[^\w ./-]/g, (byte) => `\\x${bytesOf(byte).toString('hex')}`)}'`;
}

/** Throws unless the path is under the throwaway home, both as written and with its symlinks followed. */
export function fence(app, path) {
  const written = onDisk(app, path).toString('latin1');
  let existing = written;
  while (!existsSync(bytesOf(existing))) existing = dirname(existing);
  const real = realpathSync.native(bytesOf(existing), 'latin1');
  if (![written, `${real}/`].every((place) => place.startsWith(`${fromText(app.env.HOME)}/`)))
    throw new Error(`${quoted(path)} leads out of the test's folder`);
}
