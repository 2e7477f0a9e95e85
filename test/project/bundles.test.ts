import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from '../support/repo.ts';

const codeOf = (name) => readFileSync(join(PROJECT, 'dist', name), 'utf8');

test.each([
  ['the MCP SDK', 'notifications/roots/list_changed', ['mcp.cjs']],
  ['ink', 'ink-root', ['tui.mjs']],
  ["the terminal view's logic", 'has left the queue', ['cli-code.cjs']],
  ['simple-git', 'Cannot use simple-git', ['cli-code.cjs']],
  ['the guard', 'gate.control', ['hook.cjs', 'cli-code.cjs']],
])('%s is only in the bundles that need it', (_, mark, holders) => {
  expect(['hook.cjs', 'cli-code.cjs', 'mcp.cjs', 'tui.mjs'].filter((name) => codeOf(name).includes(mark))).toEqual(
    holders,
  );
});

test('the hook can be read: it names the source of each part, and no line is packed', () => {
  const code = codeOf('hook.cjs');
  expect(code).toContain('// gate/flows/guard/write.ts');
  expect(Math.max(...code.split('\n').map((line) => line.length))).toBeLessThan(5000);
});
