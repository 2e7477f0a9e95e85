import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT, repo } from '../support/repo.ts';

const INTRODUCTION = `# Commands

Exit status 0 is fine, 1 is a hold, a BLOCK or a failed check, and 2 is bad usage or input. An id may be shortened to a unique
prefix. With \`--json\` a command prints one object, which has \`schema_version\`, and \`error\` if it failed.

This page is the real help. \`npx vitest run test/cli/help --update\` writes it again.
`;

test("the manual's page of commands is what --help prints", async () => {
  const made = repo({ 'a.txt': '' });
  const helpOf = (...words) => made.gate([...words, '--help']).stdout;
  const fenced = (text) => `\`\`\`text\n${text}\`\`\`\n`;
  const overview = helpOf();
  const names = [...overview.matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name).filter((name) => name !== 'help');
  const sections = names.map((name) => `## gate ${name}\n\n${fenced(helpOf(name))}`);
  await expect([INTRODUCTION, fenced(overview), ...sections].join('\n')).toMatchFileSnapshot('../../docs/commands.md');
});

test('the help leads with the commands that the README gives for daily use', () => {
  const [, daily] = /^Daily use:\n(.*?)\n\n/ms.exec(
    repo()
      .gate('--help')
      .stdout.split(/^Setting up:/m)[0],
  );
  const [table] = /(^\|.*\n)+/m.exec(readFileSync(join(PROJECT, 'README.md'), 'utf8'));
  const names = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name);
  expect(names(daily, /^ {2}([a-z]+) /gm)).toEqual(names(table, /`gate ([a-z]+)/g));
});

test.each([
  ['report --bad', "unknown option '--bad'"],
  ['approve', "missing required argument 'id'"],
  ['sessions --limit 0', '--limit "0" is not a count'],
  ['learn --history x', '--history "x" is not a count'],
  ['approve abc', 'no candidate has the id "abc"'],
])('`gate %s` exits with 2, and gives its cause as text and as JSON', (command, cause) => {
  const made = repo({ 'a.txt': '' });
  expect(made.gate(command)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(`gate: ${cause}`),
  });
  expect(made.json(command)).toEqual({ status: 2, schema_version: 1, error: expect.stringContaining(cause) });
});

test('a bad argument is echoed as text', () => {
  expect(repo().gate(['log', '--\u001b[2J']).stderr).toContain("unknown option '--\\x1b[2J'");
});

test("gate stage says where a program's own options go, and does not take them for its own", () => {
  const made = repo({ 'a.txt': '' });
  expect(made.gate('stage sed -i s/a/b/ a.txt').stderr).toContain('Put the command after --');
  expect(made.gate('stage -- false --json')).toMatchObject({ status: 1, stdout: '' });
});
