import { closeSync, fstatSync, openSync, readFileSync, readSync, renameSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { remembered } from '../memo.ts';

// Compiling a bundle takes longer than most of its work, so V8's compiled code is kept beside it, in `NAME.cjs.cache`.
// V8 crashes on a damaged cache, and runs one that was made for other source of the same length. So the file starts with a
// checksum of the Node version, the source, and the rest of the file: a line of JSON, and then the code.

/** A bundle's first line is a comment or a shebang, which the opening leaves out. */
const [OPENING, CLOSING] = ['(function (require, module, __filename, __dirname) { //', '\n})'];
const SUM_BYTES = 4;
/** A cache holds only the functions that have run, so it is made again after the first few runs of each kind of work. */
const RUNS_OF_A_KIND = 3;
const MOST_RUNS = 150;

let mayWrite = true;

/** For a command that promises to write nothing, since the bundles may lie inside the repository. */
export function writeNoCaches(): void {
  mayWrite = false;
}

interface Cache {
  /** The kind of each run that has added to it. */
  runs: number[];
  code?: Buffer;
}

function readCache(path: string, key: number): Cache {
  try {
    const bytes = readFileSync(path);
    if (bytes.readUInt32BE() !== crc32(bytes.subarray(SUM_BYTES), key)) return { runs: [] };
    const end = bytes.indexOf('\n', SUM_BYTES);
    return { runs: JSON.parse(bytes.toString('utf8', SUM_BYTES, end)), code: bytes.subarray(end + 1) };
  } catch {
    return { runs: [] };
  }
}

/** A failure costs only time. */
function writeCache(path: string, key: number, runs: number[], script: Script): void {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    // Where the folder is read-only, this fails before the cost of making the cache.
    writeFileSync(temporary, '');
    const header = Buffer.from(`${' '.repeat(SUM_BYTES)}${JSON.stringify(runs)}\n`);
    const bytes = Buffer.concat([header, script.createCachedData()]);
    bytes.writeUInt32BE(crc32(bytes.subarray(SUM_BYTES), key));
    writeFileSync(temporary, bytes);
    renameSync(temporary, path);
  } catch {
    try {
      unlinkSync(temporary);
    } catch {}
  }
}

/** A bundle's bytes as a function expression. They are read into place, since each copy of a megabyte shows in a call's time. */
function readWrapped(path: string): Buffer {
  const fd = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafeSlow(OPENING.length + fstatSync(fd).size + CLOSING.length);
    let end = bytes.write(OPENING);
    end += readSync(fd, bytes, end, bytes.length - end - CLOSING.length, 0);
    return bytes.subarray(0, end + bytes.write(CLOSING, end));
  } finally {
    closeSync(fd);
  }
}

/** The build writes bundles in ASCII, which is far quicker to read as Latin-1 than as UTF-8. */
const compile = (filename: string, source: Buffer, cachedData?: Buffer): Script =>
  new Script(source.toString('latin1'), { filename, cachedData });

function compileCached(path: string, source: Buffer, work: string): Script {
  const key = crc32(source, crc32(`${process.version} ${process.arch}`));
  const cache = readCache(`${path}.cache`, key);
  const script = compile(path, source, cache.code);
  const runs = script.cachedDataRejected ? [] : cache.runs;
  const kind = crc32(work);
  if (mayWrite && runs.length < MOST_RUNS && runs.filter((other) => other === kind).length < RUNS_OF_A_KIND)
    process.on('exit', () => writeCache(`${path}.cache`, key, [...runs, kind], script));
  return script;
}

/** Runs a bundle, and returns its exports. Runs with the same `work` are expected to use the same functions. */
export function runCached<Exports>(path: string, work = ''): Exports {
  const source = readWrapped(path);
  // Node has `crc32` from 20.15 and 22.2 on.
  const script = typeof crc32 === 'function' ? compileCached(path, source, work) : compile(path, source);
  // By `cached`, the hook knows that it need not start itself again.
  const module = { exports: {}, cached: true };
  // A bundle asks for the same built-in modules once for each of its source files, and Node's own lookup is slow.
  script.runInThisContext()(remembered(require), module, path, dirname(path));
  return module.exports as Exports;
}
