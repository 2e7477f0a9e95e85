import { readFileSync } from 'node:fs';
import { join } from 'node:path';

// Loading the WebAssembly of tree-sitter and its grammars at the least cost to a short process.

export const FIRST_PAGES = 128;

export type WasmCall = (...words: number[]) => number;

export const readModule = (name: string): Buffer => readFileSync(join(__dirname, `${name}.wasm`));

/** The sizes of a module's data and function table, which open its `dylink.0` section. */
export function needsOf(module: WebAssembly.Module): { data: number; table: number } {
  const bytes = new Uint8Array(WebAssembly.Module.customSections(module, 'dylink.0')[0] as ArrayBuffer);
  let at = 1;
  const next = (): number => {
    const byte = bytes[at++] ?? 0;
    return byte < 128 ? byte : byte - 128 + 128 * next();
  };
  const [, data = 0, , table = 0] = [next(), next(), next(), next()];
  return { data, table };
}

/**
 * V8 would optimise the grammar's huge lexer in the background, and the process could not exit until it had. The flags are put
 * back at once, because every code cache is keyed by them.
 */
export function unoptimised<T>(action: () => T): T {
  const { setFlagsFromString } = require('node:v8') as typeof import('node:v8');
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
  try {
    return action();
  } finally {
    setFlagsFromString('--wasm-dynamic-tiering --wasm-tier-up');
  }
}

/** A function is compiled at its first call, under the flags of that moment. */
export function firstUnoptimised(exports: Record<string, WasmCall>): Record<string, WasmCall> {
  const calls = { ...exports };
  for (const [name, call] of Object.entries(exports))
    calls[name] = (...words) => {
      calls[name] = call;
      return unoptimised(() => call(...words));
    };
  return calls;
}

/** The parser asks for 32 MiB to start with, which is just enough to make V8 collect garbage twice. It can grow on need. */
export function askingLess(bytes: Buffer): Buffer {
  const asked = Buffer.from('\x06memory\x02\x01\x80\x04', 'latin1');
  const at = bytes.indexOf(asked);
  if (at === -1) throw new Error('tree-sitter.wasm does not import its memory as it did');
  bytes[at + asked.length - 1] = FIRST_PAGES >> 7;
  return bytes;
}

export function compileWasm(bytes: Buffer, optimised: boolean): WebAssembly.Module {
  // V8 shares the code of modules with equal bytes, so the optimised ones get an empty section more.
  return optimised
    ? new WebAssembly.Module(Buffer.concat([bytes, Buffer.of(0, 1, 0)]))
    : unoptimised(() => new WebAssembly.Module(bytes));
}
