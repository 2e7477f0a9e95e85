import { expect, test } from 'vitest';
import { repo } from './support/repo.ts';

const INTRODUCTION = `# Commands

Exit status 0 is fine, 1 is a hold, a BLOCK or a failed check, and 2 is bad usage or input. An id may be shortened to a unique
prefix. With \`--json\` a command prints one object, which has \`schema_version\`, and \`error\` if it failed.

This page is the real help. \`npm test -- help --update\` writes it again.
`;

test("the manual's page of commands is what --help prints", async () => {
  const made = repo({ 'a.txt': '' });
  const helpOf = (...words) => made.gate([...words, '--help']).stdout;
  const fenced = (text) => `\`\`\`text\n${text}\`\`\`\n`;
  const overview = helpOf();
  const names = [...overview.matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name).filter((name) => name !== 'help');
  const sections = names.map((name) => `## gate ${name}\n\n${fenced(helpOf(name))}`);
  await expect([INTRODUCTION, fenced(overview), ...sections].join('\n')).toMatchFileSnapshot('../docs/commands.md');
});
