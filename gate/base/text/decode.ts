import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../errors/errors.ts';

/** The text of a file as editors save it: UTF-8, or what its byte-order mark says. This is the Encoding Standard's "decode". */
export const decodeText = (bytes: Buffer): string => legacyHookDecode(bytes, 'utf-8');

/** The encoding that a byte-order mark names, or null if there is none. */
export const markedEncoding = (bytes: Buffer): string | null => getBOMEncoding(bytes);

export const isBinary = (bytes: Buffer): boolean =>
  !markedEncoding(bytes)?.startsWith('utf-16') && bytes.subarray(0, 8192).includes(0);

/** Refuses a file of which no sense could be made because of how it was saved. `name` is how the person knows it. */
export function requireNoNul(text: string, name: string): void {
  if (text.includes('\0'))
    throw new InputError(`${name} has NUL characters, as UTF-16 with no byte-order mark does`, 'Save it as UTF-8.');
}

/** The same bytes with every CRLF as LF. UTF-16LE is the one wide encoding that a host writes. */
export function withLf(bytes: Buffer): Buffer {
  const encoding = markedEncoding(bytes) === 'utf-16le' ? 'utf16le' : 'latin1';
  return Buffer.from(bytes.toString(encoding).replace(/(?<!\r)\r+\n/g, '\n'), encoding);
}
