import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { openCache, renewCache } from './code-cache.ts';
import { PACKED, packedFile } from './packed.ts';

// Node reads and scans every byte of the file that it starts, and compiles whatever then runs. So a bundle that the hook
// starts is this launcher followed by one comment, which holds the real code as compressed scripts of chunks. A cache beside it
// keeps the text and V8's compiled code of the scripts that a kind of call uses. The cache is never required.

/** The hash of the chunks, which the build puts in. V8 itself would accept a cache made for other source of the same length. */
declare const BUNDLE_HASH: string;

/** Compiled code holds only the functions that had run, so a cache is remade after each of its first few uses. */
const GENERATIONS = 4;
/** A chunk is named by the script that holds it, and its place there. */
const ENTRY = './0/0';

interface Loaded {
  source: string;
  script: Script;
  chunks: ((require: (name: string) => unknown, folder: string) => unknown)[];
}

function unpack(): string[] {
  const own = readFileSync(__filename, 'latin1');
  // The file may have been replaced by another build since this one started, and that build's scripts are no use.
  const isWhole = own.includes(`\n${PACKED}${BUNDLE_HASH}`);
  const text = isWhole ? own : readFileSync(packedFile(__filename, BUNDLE_HASH), 'latin1');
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
  const exported = new Map<string, unknown>();
  let sources: string[] | undefined;

  function sourceOf(id: string): string {
    sources ??= unpack();
    return sources[Number(id)] ?? '';
  }

  function compile(id: string): Loaded {
    const cached = cache.read(id);
    const source = cached?.source ?? sourceOf(id);
    const script = new Script(source, { filename: id, cachedData: cached?.code });
    if (!cached || script.cachedDataRejected) cache.generation = 0;
    const made = { source, script, chunks: script.runInThisContext() };
    loaded.set(id, made);
    return made;
  }

  function load(name: string): unknown {
    if (!name.startsWith('./')) return require(name);
    if (!exported.has(name)) {
      const [, id = '', at] = name.split('/');
      exported.set(name, (loaded.get(id) ?? compile(id)).chunks[Number(at)]?.(load, __dirname));
    }
    return exported.get(name);
  }

  const compiled = () =>
    new Map([...loaded].map(([name, { source, script }]) => [name, { source, code: script.createCachedData() }]));
  process.on('exit', () => cache.generation < GENERATIONS && renewCache(path, cache, compiled));
  return load(ENTRY) as T;
}
