import { readSync } from 'node:fs';

export const MAX_INPUT_BYTES = 32 * 2 ** 20;

export interface Input {
  text: string;
  /** `text` is only the start of it. */
  oversized: boolean;
}

/** Reads stdin to its end, so that the writer never meets a closed pipe, and keeps little more than the limit. */
export function readStdin(): { bytes: Buffer; oversized: boolean } {
  let bytes = Buffer.allocUnsafeSlow(65_536);
  let kept = 0;
  let total = 0;
  for (;;) {
    if (kept === bytes.length) bytes = Buffer.concat([bytes], Math.min(4 * kept, MAX_INPUT_BYTES + 65_536));
    let size: number;
    try {
      size = readSync(0, bytes, kept, bytes.length - kept, null);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') break;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
      continue;
    }
    if (size === 0) break;
    total += size;
    kept = Math.min(total, MAX_INPUT_BYTES);
  }
  return { bytes: bytes.subarray(0, kept), oversized: total > MAX_INPUT_BYTES };
}

export function readInput(): Input {
  const { bytes, oversized } = readStdin();
  return { text: bytes.toString(), oversized };
}
