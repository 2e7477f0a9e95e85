import { isUtf8 } from 'node:buffer';

// A file's name is bytes, and need not be UTF-8. In such a name gate spells each byte above 127 as a lone surrogate, which no
// real text has and which JSON keeps.

const ESCAPED = /[\udc80-\udcff]/u;

const escaped = (bytes: string): string =>
  bytes.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));

/** A name, a path or a list of paths as text. Each name is taken by itself, so a folder is spelled the same in every path. */
export function namesIn(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(/[^/\0]+/g, (part) => {
    const name = Buffer.from(part, 'latin1');
    return isUtf8(name) ? name.toString() : escaped(part);
  });
}

/** The path as the file system and git need it. */
export function native(path: string): string | Buffer {
  if (!ESCAPED.test(path)) return path;
  return Buffer.concat(
    [...path].map((char) => (ESCAPED.test(char) ? Buffer.of(char.charCodeAt(0)) : Buffer.from(char))),
  );
}
