import { expect, test } from 'vitest';
import { atScreen, HOSTS, installed } from './hosts.ts';

const FILES = {
  '.gate/config.json': { criticality: { C4: ['db/**'] } },
  '.gitignore': 'origin.git\n',
  'package.json': { scripts: { test: 'sh suite.sh', lint: 'eslint .' } },
  'suite.sh': "echo ' Tests  1 failed | 2 passed (3)'; exit 1\n",
  'src/a.js': 'export const a = 1;\n',
};
const END = { see: 'Review: gate diff' };

function turn(host) {
  const app = installed(FILES);
  app.sh('git init -q --bare origin.git && git remote add origin "$PWD/origin.git" && git switch -qc fix');
  const push = host.shell('git commit -qam work && git push -u origin fix');
  const steps = [
    host.write(app, 'db/2.sql', 'drop table t;\n'),
    host.write(app, 'src/a.js', 'export const a = 2;\n'),
    host.write(app, 'lib/a.rb', 'A = 1\n'),
    host.shell('npm test'),
    push,
    push,
    host.say('Finished.'),
  ];
  return [app, steps] as const;
}

function expectReport(screen) {
  if (process.env.SCREENS) console.log(screen.trimEnd());
  expect(screen).toMatch(
    /gate {2}WIDE .* tests failed, lint not run .*check failed {2}npm test.*Shared: pushed fix.*Not checked: .*Ruby/s,
  );
  expect(screen).not.toContain('scope');
}

test("claude's screen: the prompt and the report are in the person's words", () => {
  const { screens } = atScreen(...turn(HOSTS.claude), {
    args: ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
    person: [{ see: 'accept edits', say: 'Do the task.' }, { see: 'needs your approval', keys: ['Enter'] }, END],
  });
  if (process.env.SCREENS) console.log(screens[1].trimEnd());
  expect(screens[1]).toContain('db/2.sql is marked critical');
  expect(screens[1]).not.toMatch(/ask_human|criticality|C4/);
  expectReport(screens.at(-1));
});

test("codex's screen: the report says what waits for the person", () => {
  const { screens } = HOSTS.codex.session(...turn(HOSTS.codex), {
    args: ['--sandbox', 'danger-full-access'],
    person: [END],
  });
  expect(screens.at(-1)).toMatch(/Unfinished\s+gate approve \w+ +db\/2.sql is marked critical/);
  expectReport(screens.at(-1));
});
