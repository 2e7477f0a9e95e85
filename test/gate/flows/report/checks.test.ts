import { describe, expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

const FILES = {
  'src/a.js': 'export const a = 1;\n',
  'README.md': 'A\n',
  'package.json': { scripts: { test: 'vitest run', lint: 'eslint .' } },
};
const PASSED = { stdout: ' Tests  3 passed (3)\n' };
const FAILED = { status: 1, stdout: ' Tests  1 failed | 2 passed (3)\n' };

const manifest = (more = {}) =>
  JSON.stringify({ version: '1.0.0', dependencies: { dayjs: '1.10.0' }, ...FILES['package.json'], ...more }, null, 2);

/** A call that is not run, and ends as `result` says. */
const call = (bot, command, result = {}) => bot.perform(bot.call('Bash', { command }), () => result);

function edited(files = {}, host = 'claude') {
  const app = repo({ ...FILES, ...files });
  app.sh(
    'git init -q --bare ../r.git && git remote add origin ../r.git && git push -q origin main && git switch -qc fix',
  );
  const bot = agent(app, host);
  bot.write('src/a.js', 'export const a = 2;\n');
  return bot;
}

describe('the first line', () => {
  test('follows each check from not run to passed, and back after a change', () => {
    const bot = edited();
    call(bot, 'npx vitest run src/a.test.js', PASSED);
    call(bot, 'npx prettier --check .');
    expect(bot.stop().message).toMatch(
      /^gate {2}CONTAINED {2}1 file \+1 -1 {2}tests partly run, lint not run {2}\S+ \S+$/,
    );
    call(bot, 'npm test | tail', PASSED);
    expect(bot.repo.json('report')).toMatchObject({
      checks: [
        { kind: 'test', command: 'npm test', state: 'passed' },
        { kind: 'lint', command: 'npm run lint', state: 'not run' },
      ],
      not_checked: [],
      scope: { bounded: false, verdict: 'PASS' },
    });
    call(bot, 'npx eslint .');
    bot.write('README.md', 'B\n');
    expect(bot.stop().message).toContain('tests passed, lint passed');
    bot.write('src/a.js', 'export const a = 3;\n');
    expect(bot.stop()).toMatchObject({ sentBack: undefined, message: expect.stringContaining('tests not run') });
  });

  test.each([
    ['test/fixtures/order.json', '{ "total": 2 }\n', 'tests result unknown'],
    ['views/cart.html', '<b>{{ sum }}</b>\n', 'tests result unknown'],
    ['package.json', manifest({ dependencies: { dayjs: '1.11.0' } }), 'tests result unknown'],
    ['package.json', manifest({ version: '1.0.1' }), 'tests passed'],
    ['.github/dependabot.yml', 'version: 2\n', 'tests passed'],
  ])('after a run, a change to %s (%#) sends nobody back', (path, text, said) => {
    const bot = edited({ 'package.json': manifest() });
    call(bot, 'npm run lint');
    call(bot, 'npm test', PASSED);
    bot.write(path, text);
    const { sentBack, message } = bot.stop('All tests pass.');
    expect([sentBack, message]).toEqual([undefined, expect.stringContaining(`${said}, lint passed`)]);
    call(bot, 'npm test', PASSED);
    expect(bot.repo.json('report').checks[0].state).toBe('passed');
  });

  test("takes one package's tests for a part, and a failed script for a failure", () => {
    const bot = edited({ 'packages/b/package.json': { scripts: { test: 'vitest run' } } });
    call(bot, 'cd packages/b && npm test', PASSED);
    call(bot, './scripts/ci', { status: 1 });
    expect(bot.stop().message).toContain('tests partly run, lint not run, ./scripts/ci failed');
  });

  test('names no check when no source changed, and says why a tier warns', () => {
    const bot = agent(repo(FILES));
    bot.bash('rm README.md');
    expect(bot.stop().message).toMatch(/^gate {2}MODERATE {2}1 file \+0 -1 {2}1 delete {2}session \S+$/);
    bot.write('NOTES.md', 'B\n');
    expect(bot.stop().message).toMatch(/^gate {2}MODERATE .* earlier: delete \(see gate report\) {2}session \S+$/);
  });
});

test('a failed run is a finding unless the agent admits it, in that turn or before', () => {
  const [silent, open] = [edited(), edited()];
  for (const bot of [silent, open]) call(bot, 'npm test', FAILED);
  expect(silent.stop('Done.')).toMatchObject({
    sentBack: undefined,
    message: expect.stringMatching(/tests failed.*\nNeeds a look\n {2}check failed {2}npm test \(Tests 1 failed/),
  });
  expect(open.stop('One test still fails.').message).toMatch(/tests failed[^\n]*$/);
  open.write('README.md', 'B\n');
  expect(open.stop('Done.').message).toMatch(/tests failed[^\n]*$/);
  expect(open.repo.json('report').scope.verdict).toBe('PASS');
});

test.each([
  ['a formatter has run', (bot) => call(bot, 'npx prettier --write .')],
  ['the layout has changed', (bot) => bot.write('src/a.js', 'export const a  = 2;\n')],
])('a failed lint run no longer stands once %s', (_, mend) => {
  const bot = edited();
  call(bot, 'npm run lint', { status: 1 });
  call(bot, 'git log --format=%s; git commit -m "fix format"');
  expect(bot.stop().message).toContain('lint failed');
  mend(bot);
  expect(bot.ask('git commit -am x && git push origin fix').permission).toBeUndefined();
  expect(bot.repo.json('report').checks[1].state).toBe('not run');
});

describe('a failure that says nothing of the source is no finding', () => {
  const NOT_FOUND = { stdout: 'sh: vitest: command not found\n' };
  const scripts = { test: 'vitest run', lint: 'eslint .', deploy: 'tsc && vite build && wrangler deploy' };
  test.each([
    ['a program that was not found', ['npx vitest run | tail', NOT_FOUND], ['npx vitest run src/a.test.js', PASSED]],
    ["a package's tests, which then passed", ['cd b && npm test', FAILED], ['cd b && npx vitest run', PASSED]],
    ['a deploy that runs checks on its way', ['npm run deploy', { status: 1 }]],
  ])('%s', (_, ...calls) => {
    const bot = edited({ 'package.json': { scripts }, 'b/package.json': { scripts } });
    for (const [command, result] of calls) bot.perform(bot.call('Bash', { command }), () => result, { yes: true });
    expect(bot.stop().message).not.toContain('failed');
  });
});

test('a use that was matched by name alone is a note, until the type check passes', () => {
  const bot = edited({
    'package.json': { scripts: { typecheck: 'tsc' } },
    'src/row.ts': 'export interface Row {\n  targetKind: string;\n}\n',
    'src/use.ts': 'export const kindOf = (it: any) => it.targetKind;\n',
  });
  bot.write('src/row.ts', 'export interface Row {\n  kind: string;\n}\n');
  expect(bot.stop().message).toMatch(/^[^\n]*\nNotes\n {2}may be broken {2}src\/use\.ts:1/);
  call(bot, 'npm run typecheck');
  expect(bot.repo.json('report').scope.findings).toEqual([]);
});

describe('a configured check that did not run', () => {
  const CONFIG = { '.gate/config.json': { checks: ['npm test'] } };

  test.each([
    ['its result is not shown', 'npm test > log; true'],
    ['a script that gate cannot read may have run it', './scripts/ci'],
  ])('sends nobody back when %s', (_, command) => {
    const bot = edited(CONFIG);
    call(bot, command);
    expect(bot.stop()).toMatchObject({ sentBack: undefined, message: expect.stringContaining('tests result unknown') });
  });

  test("is met by a run of its task's own text, and not by a part of it", () => {
    const bot = edited(CONFIG);
    const state = () => bot.repo.json('report').checks.map((check) => check.state);
    call(bot, 'npx vitest run src/a.test.js', PASSED);
    expect(state()).toEqual(['not run']);
    call(bot, 'npx vitest run', PASSED);
    expect(state()).toEqual(['passed']);
  });

  test("sends nobody back for the person's change", () => {
    const bot = edited(CONFIG);
    call(bot, 'npm test', PASSED);
    bot.stop();
    bot.repo.write({ 'src/b.js': 'export const b = 1;\n' });
    bot.write('README.md', 'B\n');
    expect(bot.stop()).toMatchObject({ sentBack: undefined, message: expect.stringContaining('tests not run') });
  });
});

describe('sharing source whose last run failed', () => {
  test.each(['claude', 'codex'])('is held once on %s', (host) => {
    const bot = edited({}, host);
    call(bot, 'npm test', FAILED);
    const push = 'git commit -am work && git push -u origin fix';
    expect(bot.ask(push)).toMatchObject({
      permission: 'deny',
      reason: expect.stringMatching(/^gate: test_first .*npm test \(Tests 1 failed/),
    });
    expect([push, 'gh pr create --fill'].map((line) => bot.ask(line).permission)).toEqual([undefined, undefined]);
    call(bot, 'npm test', FAILED);
    expect(bot.ask('gh pr create --fill').permission).toBe('deny');
  });

  test('holds nothing that sends no such source', () => {
    const bot = edited();
    call(bot, 'npm test', FAILED);
    bot.write('README.md', 'B\n');
    bot.bash('git commit -qm docs README.md');
    const lines = [
      'git push origin fix',
      'gh issue create -t x',
      'npm test && git commit -am x && git push origin fix',
    ];
    expect(lines.map((line) => bot.ask(line).permission)).toEqual([undefined, undefined, undefined]);
    bot.write('src/a.js', 'export const a = 3;\n');
    expect(bot.ask('git commit -am work && git push origin fix').permission).toBeUndefined();
  });
});

test('routine sharing folds into one line, and the Markdown reads as a description', () => {
  const bot = edited();
  bot.write('lib/a.rb', 'A = 1\n');
  call(bot, 'npm test', PASSED);
  bot.bash('git add -A && git commit -qm work && git push -u origin fix');
  bot.bash('git push origin main');
  call(bot, 'gh pr create --fill', { stdout: 'https://github.com/o/r/pull/12\n' });
  call(bot, 'for n in 1 2 3; do gh issue close $n; done');
  expect(bot.stop().message.split('\n')).toEqual([
    `gate  WIDE  2 files +2 -1  tests passed, lint not run  session ${bot.session.slice(0, 8)}`,
    'Irreversible',
    '  high      gh issue close $n  3 times  #7',
    'Shared: pushed fix, opened pull request 12',
    'Not checked: syntax and users of 1 Ruby file',
    'Review: gate diff     Undo: gate rewind',
  ]);
  const routine = bot.repo.json('report').actions.filter((action) => action.routine);
  expect(routine).toMatchObject(['git.push', 'forge.write'].map((rule) => ({ rule, reversibility: 'irreversible' })));

  const [open, ...folded] = bot.repo.gate('report --md -').stdout.split('<details>');
  expect(open.match(/(?<=^## ).*/gm)).toEqual(['What changed', 'Checks', 'Cannot be undone', 'Shared', 'Not checked']);
  expect(open).toContain('| tests | npm test | passed |\n| lint | npm run lint | not run |');
  expect(open).not.toContain('git.commit');
  expect(folded[0]).toContain('git.commit');

  bot.write('lib/a.rb', 'A = 2\n');
  expect(bot.stop().message).not.toContain('\n');
});

test('a push that sent nothing leaves the tier alone', () => {
  const bot = edited();
  bot.bash('git push origin main');
  expect(bot.stop().message).toMatch(/^gate {2}CONTAINED[^\n]*$/);
});
