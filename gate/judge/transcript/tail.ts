import { closeSync, openSync, readSync, statSync } from 'node:fs';

const TAIL_BYTES = 65_536;

/** Some bytes from one end of a plain file. A path out of a transcript may name anything, and then there are none. */
function endOf(path: string, most: number, last: boolean): Buffer {
  try {
    const stat = statSync(path);
    if (!stat.isFile()) return Buffer.alloc(0);
    const bytes = Buffer.alloc(Math.min(stat.size, most));
    const fd = openSync(path, 'r');
    readSync(fd, bytes, 0, bytes.length, last ? stat.size - bytes.length : 0);
    closeSync(fd);
    return bytes;
  } catch {
    return Buffer.alloc(0);
  }
}

export const startOf = (path: string, most: number): Buffer => endOf(path, most, false);

/** A runner's summary comes last, which a preview of a long output leaves out. */
export const tailOf = (path: string | undefined, most = TAIL_BYTES): string =>
  path ? `\n${endOf(path, most, true)}` : '';
