import { closeSync, openSync, readSync, renameSync, unlinkSync, writeFileSync } from 'node:fs';

// A cache file has the length of its header in four bytes, the header as JSON, and then V8's code and the text of each script.

export interface Compiled {
  source: string;
  code: Uint8Array;
}

interface Header {
  generation: number;
  /** `at` counts from the end of the header. */
  scripts: Record<string, [at: number, codeLength: number, textLength: number]>;
}

export interface Cache extends Header {
  /** The code that it gives is overwritten by the next read. */
  read(name: string): Compiled | undefined;
  close(): void;
}

/** Scripts are read on need into one buffer, since a call uses only some of them, and fresh memory is slow to touch. */
export function openCache(path: string): Cache {
  let fd: number | undefined;
  const close = (): void => void (fd !== undefined && closeSync(fd));
  let bytes = Buffer.allocUnsafeSlow(2 ** 18);
  function fill(at: number, length: number): boolean {
    if (length > bytes.length) bytes = Buffer.allocUnsafeSlow(length);
    return fd !== undefined && readSync(fd, bytes, 0, length, at) === length;
  }
  try {
    fd = openSync(path, 'r');
    const size = fill(0, 4) ? new DataView(bytes.buffer).getUint32(0) : 0;
    const { generation, scripts }: Header = JSON.parse(fill(4, size) ? bytes.toString('latin1', 0, size) : '');
    const read = (name: string): Compiled | undefined => {
      const place = scripts[name];
      if (!place || !fill(4 + size + place[0], place[1] + place[2])) return undefined;
      const source = bytes.toString('latin1', place[1], place[1] + place[2]);
      return { source, code: new Uint8Array(bytes.buffer, 0, place[1]) };
    };
    return { generation, scripts, read, close };
  } catch {
    return { generation: 0, scripts: {}, read: () => undefined, close };
  }
}

/** Replaces a cache with the scripts that `fresh` gives and the rest of its own. A failure costs only time. */
export function renewCache(path: string, old: Cache, fresh: () => Map<string, Compiled>): void {
  const temporary = `${path}.${process.pid}`;
  try {
    // The empty write fails early where the folder is read-only, before the cost of making the cache.
    writeFileSync(temporary, '');
    const made = fresh();
    const header: Header = { generation: old.generation + 1, scripts: {} };
    const body: Buffer[] = [];
    let at = 0;
    for (const name of new Set([...made.keys(), ...Object.keys(old.scripts)])) {
      const script = made.get(name) ?? old.read(name);
      if (!script) continue;
      header.scripts[name] = [at, script.code.length, script.source.length];
      body.push(Buffer.from(script.code), Buffer.from(script.source, 'latin1'));
      at += script.code.length + script.source.length;
    }
    const start = Buffer.from(`....${JSON.stringify(header)}`);
    start.writeUInt32BE(start.length - 4);
    writeFileSync(temporary, Buffer.concat([start, ...body]), { flush: true });
    // Windows does not replace a file that is open.
    old.close();
    renameSync(temporary, path);
  } catch {
    try {
      unlinkSync(temporary);
    } catch {}
  }
}
