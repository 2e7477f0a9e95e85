/** The bytes of sha256.wat, assembled, in base64. The build puts them in. */
declare const SHA256_WASM: string | undefined;

/** Addresses in the module's memory. */
const DIGEST = 576;
const MESSAGE = 1024;
/** The most that the module's memory holds. At this size the speed of node:crypto makes up for its time to load. */
const MAX_BYTES = 256 * 1024;

interface Hasher {
  memory: { buffer: ArrayBuffer };
  hash(length: number): void;
}
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Hasher };
};

let hasher: Hasher | null | undefined;

/** Null where WebAssembly cannot run, as under `--jitless` or a tight limit on address space. */
function startHasher(): Hasher | null {
  if (typeof SHA256_WASM !== 'string') return null;
  try {
    return new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(SHA256_WASM, 'base64'))).exports;
  } catch {
    return null;
  }
}

/**
 * Loading node:crypto costs a seventh of an empty Node script, and the libraries that do SHA-256 in JavaScript or WebAssembly
 * take as long to warm up. So the few small hashes of a hook call go through a module that is quick to compile.
 */
export function sha256(data: Buffer | string): string {
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  if (hasher === undefined) hasher = startHasher();
  if (!hasher || bytes.length > MAX_BYTES) {
    return (require('node:crypto') as typeof import('node:crypto')).createHash('sha256').update(bytes).digest('hex');
  }
  const { buffer } = hasher.memory;
  new Uint8Array(buffer).set(bytes, MESSAGE);
  hasher.hash(bytes.length);
  return Reflect.apply(String.fromCharCode, null, new Uint8Array(buffer, DIGEST, 64));
}

export const hashOf = (bytes: Buffer | null): string | null => (bytes === null ? null : sha256(bytes));
