import { closeSync, openSync, readSync } from 'node:fs';

const CHUNK_BYTES = 1 << 20;

/**
 * Streams the complete lines of a file from a byte offset. It returns the offset after the last of them, and what
 * follows that, which is a line still being written or one with no final newline. It stops early once it has given `enough` bytes.
 */
export function readLines(
  path: string,
  from: number,
  onLine: (line: Buffer) => void,
  enough = Number.POSITIVE_INFINITY,
): { offset: number; rest: Buffer } {
  const fd = openSync(path, 'r');
  try {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let begun: Buffer[] = [];
    let position = from;
    let offset = from;
    for (
      let size = readSync(fd, chunk, 0, CHUNK_BYTES, position);
      size > 0;
      size = readSync(fd, chunk, 0, CHUNK_BYTES, position)
    ) {
      const data = chunk.subarray(0, size);
      let start = 0;
      for (let end = data.indexOf(10); end !== -1; end = data.indexOf(10, start)) {
        const piece = data.subarray(start, end);
        onLine(begun.length > 0 ? Buffer.concat([...begun, piece]) : piece);
        begun = [];
        start = end + 1;
        offset = position + start;
      }
      if (offset - from >= enough) return { offset, rest: Buffer.alloc(0) };
      if (start < size) begun.push(Buffer.from(data.subarray(start)));
      position += size;
    }
    return { offset, rest: Buffer.concat(begun) };
  } finally {
    closeSync(fd);
  }
}
