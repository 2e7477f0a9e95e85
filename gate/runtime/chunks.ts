import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { openCache, renewCache } from './code-cache.ts';
import { PACKED, packedFile } from './packed.ts';

// Node reads and scans every byte of the file that it starts, and compiles whatever then runs. So a bundle that the hook
// starts is this launcher followed by one comment, which holds the real code as compressed chunks. A cache beside the file
// keeps the text and V8's compiled code of the chunks that a kind of call uses. The cache is never required.

/** The hash of the chunks, which the build puts in. V8 itself would accept a cache made for other source of the same length. */
declare const BUNDLE_HASH: string;

/** Compiled code holds only the functions that had run, so a cache is remade after each of its first few uses. */
const GENERATIONS = 4;
const ENTRY = './entry.js';

interface Loaded {
  source: string;
  script: Script;
  exports?: unknown;
}

function unpack(): Record<string, string> {
  const own = readFileSync(__filename, 'latin1');
  const text = own.includes(`\n${PACKED}`) ? own : readFileSync(packedFile(__filename, BUNDLE_HASH), 'latin1');
  const packed = Buffer.from(text.slice(text.lastIndexOf(' ') + 1), 'base64');
  return JSON.parse(
    (require('node:zlib') as typeof import('node:zlib')).brotliDecompressSync(packed).toString('latin1'),
  );
}

/** Runs the bundle's entry and returns its exports. Each `lane` of work has a cache of its own. */
export function runChunks<T>(lane: string): T {
  const path = `${__filename}.${BUNDLE_HASH}-${process.version}-${process.arch}-${lane}.cache`;
  const cache = openCache(path);
  const loaded = new Map<string, Loaded>();
  let sources: Record<string, string> | undefined;

  function sourceOf(name: string): string {
    sources ??= unpack();
    return sources[name] ?? '';
  }

  function load(name: string): unknown {
    const known = loaded.get(name);
    if (known) return known.exports;
    if (!name.startsWith('./')) return require(name);
    const cached = cache.read(name);
    const source = cached?.source ?? sourceOf(name);
    const chunk: Loaded = { source, script: new Script(source, { filename: name, cachedData: cached?.code }) };
    loaded.set(name, chunk);
    if (!cached || chunk.script.cachedDataRejected) cache.generation = 0;
    chunk.exports = chunk.script.runInThisContext()(load, __dirname);
    return chunk.exports;
  }

  const compiled = () =>
    new Map([...loaded].map(([name, { source, script }]) => [name, { source, code: script.createCachedData() }]));
  process.on('exit', () => cache.generation < GENERATIONS && renewCache(path, cache, compiled));
  return load(ENTRY) as T;
}
