import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agent } from '../support/agent.ts';
import { repo } from '../support/repo.ts';

// The limits of docs/limits.md, on the bundle.

const MIB = 2 ** 20;
const nested = (open, middle, close, depth) => open.repeat(depth) + middle + close.repeat(depth);
const padded = (text, mebibytes) => text + ' '.repeat(mebibytes * MIB);
const bounds = (depth) => `{"editable_paths": ["a"], "sources": ${nested('[', '', ']', depth - 1)}}`;
const forbidding = (pattern) => JSON.stringify({ forbidden_areas: [pattern] });
const LONG_PATH = 'a/'.repeat(2100);

test('input past a limit is refused with the limit and the fix, and input at it is read', () => {
  const app = repo({ 'src/a.ts': '\n' }).write({ huge: '' });
  truncateSync(app.path('huge'), 128 * MIB + 1);
  app.write({ '.git/info/exclude': 'huge\nin*\n' });
  const cases = [
    ['assess huge', '', 'huge is larger than 128 MiB. Split'],
    ['verify --diff huge', '', 'huge is larger than 128 MiB. Check'],
    ['assess in', `--- /dev/null\n+++ b/${LONG_PATH}\n@@ -0,0 +1 @@\n+a\n`, 'is over 4,096 characters. Correct'],
    ['assess in', `diff --git ${'a/a b/'.repeat(100_000)}\n`, 'is over 4,096 characters. Correct'],
    ['assess in', JSON.stringify({ files: [{ path: LONG_PATH, content: '' }] }), 'is over 4,096 characters. Correct'],
    ['assess in', `*** Begin Patch\n*** Add File: ${LONG_PATH}\n+a\n*** End Patch`, 'is over 4,096 characters. Make'],
    ['verify --bounds in', bounds(200), null],
    ['verify --bounds in', bounds(201), 'in is nested more than 200 levels deep. Flatten'],
    ['verify --bounds in', `// why\n${bounds(100_000)}`, 'in is nested more than 200 levels deep. Flatten'],
    ['verify --bounds in', padded('{}', 4), 'in is larger than 4 MiB. Name'],
    ['verify --bounds in', forbidding('*a'.repeat(12)), null],
    ['verify --bounds in', forbidding('*a'.repeat(13)), 'has over 1,000 characters or 12 wildcards. Write'],
    ['verify --report in', padded('{"files": []}', 16), 'in is larger than 16 MiB. Leave'],
    ['bounds --config in', padded('{}', 1), 'in is larger than 1 MiB. Check'],
    ['bounds --from agents-md in', padded('Do not edit src/a.ts.\n\n', 4), 'in is larger than 4 MiB. Name'],
    [
      'bounds --from agents-md in',
      `# A\n${'word '.repeat(4001)}`,
      'in:2 starts a paragraph of over 20,000 characters. Break',
    ],
    ['bounds --from agents-md in', `Do not edit src/a.ts. ![a](data:${'A'.repeat(MIB)})`, null],
    [
      'bounds --from cursor-rules in',
      `---\nglobs: ${'['.repeat(20_000)}\n---\n`,
      'in is nested more than 200 levels deep. Flatten',
    ],
    ['bounds --from cursor-rules in', '---\nglobs: &a [*a]\n---\n', 'in is nested more than 200 levels deep. Flatten'],
  ];
  for (const [args, text, message] of cases) {
    const { status, stderr } = app.write({ in: text }).gate(args);
    expect([args, status, stderr]).toEqual([
      args,
      message ? 2 : 0,
      message ? expect.stringContaining(message) : expect.any(String),
    ]);
  }
  const { stderr } = app.write({ '.gate/config.json': padded('{}', 1) }).gate('verify');
  expect(stderr).toContain('.gate/config.json is larger than 1 MiB. Name');
});

test('a command past a limit is asked about, with the limit', () => {
  const app = repo({ 'src/a.ts': '\n' });
  const who = agent(app);
  const cases = [
    ['Bash', padded('ls', 1), 'longer than 1 MiB'],
    ['Bash', `${'env '.repeat(40)}ls`, 'nested more than 32 programs deep'],
    ['Bash', nested('{ ', 'ls', '; }', 120), 'nested more than 200 constructs deep'],
    ['Bash', 'ls;'.repeat(20_001), 'more than 20,000 commands'],
    ['Bash', `ls ${'a '.repeat(5001)}`, 'more than 5,000 arguments'],
    ['Bash', `a=a; ${'a=$a$a; '.repeat(30)}`, 'a variable more than 1 MiB'],
    ['Bash', `a=a; ${'a=$a$a; '.repeat(19)} ${'b=$a; '.repeat(50)}`, '100,000 steps or 20 MB of text'],
    ['PowerShell', nested('(', 'ls', ')', 60), 'nested more than 50 brackets deep'],
  ];
  for (const [tool, command, limit] of cases)
    expect(who.pre(who.call(tool, { command })).reason).toMatch(new RegExp(`${limit}.*A yes allows`, 's'));
});
