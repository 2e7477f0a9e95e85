import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { folder, HOOK, PROJECT } from '../support/repo.ts';

/** A bundle's text, with the code that the hook keeps compressed in a comment. */
function codeOf(name) {
  const text = readFileSync(join(PROJECT, 'dist', name), 'utf8');
  const packed = /compressed with Brotli: (\S+)\n$/.exec(text)?.[1];
  return text + (packed ? brotliDecompressSync(Buffer.from(packed, 'base64')) : '');
}

test.each([
  ['the MCP SDK', 'notifications/roots/list_changed', ['mcp.cjs']],
  ['ink', 'ink-root', ['tui.mjs']],
  ["the terminal view's logic", 'has left the queue', ['cli.cjs']],
  ['the guard', 'gate.control', ['hook.cjs', 'cli.cjs']],
])('%s is only in the bundles that need it', (_, mark, holders) => {
  expect(['hook.cjs', 'cli.cjs', 'mcp.cjs', 'tui.mjs'].filter((name) => codeOf(name).includes(mark))).toEqual(holders);
});

test("a launcher does not run another build's packed code", () => {
  const own = readFileSync(HOOK, 'utf8');
  const app = folder().write({ 'own.cjs': own, 'mixed.cjs': own.replace(/(?<=\n\/\/ The bundled code )\w+/, '0') });
  const run = (file) => app.run(process.execPath, [file, '--host', 'none']).stderr;
  expect(run('own.cjs')).toContain('--host must be');
  expect(run('mixed.cjs')).toMatch(/ENOENT.*mixed\.cjs\.\w+\.txt/);
});
