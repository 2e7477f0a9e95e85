import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

const pairs = (amount) =>
  Object.fromEntries(
    Array.from({ length: amount }, (_, at) => [
      [`lib/a${at}.py`, `def total${at}(): pass\n`],
      [`use${at}.py`, `from lib.a${at} import total${at}\n`],
    ]).flat(),
  );

test('a command that changes too many files to assess is named at Stop', () => {
  const bot = agent(repo(pairs(201)));
  bot.bash("sed -i 's/total/sum/' lib/*.py");
  expect(bot.stop().message).toContain('\nNot checked: syntax and users of 201 source files that one command changed');
});

test('the first of many breaks is still owed after the last', () => {
  const app = repo(pairs(45));
  const bot = agent(app);
  for (let at = 0; at < 45; at++) {
    bot.write(`lib/a${at}.py`, `def sum${at}(): pass\n`);
    if (at > 0) bot.write(`use${at}.py`, `from lib.a${at} import sum${at}\n`);
  }
  expect(bot.stop().sentBack).toMatch(/^[^\n]*\n {2}still broken: use0\.py:1 no longer fits total0[^\n]*$/);
});

test('an edit in another worktree leaves its users named as not checked', () => {
  const bot = agent(repo(pairs(1), { name: 'home/app' }));
  bot.bash('git worktree add -q ../side');
  bot.write('../side/lib/a0.py', 'def sum0(): pass\n');
  expect(bot.stop().message).toContain('\nNot checked: users of 1 source file outside this worktree');
});

test('a break that was made in another worktree is owed until that worktree is mended or gone', () => {
  const app = repo(pairs(1), { name: 'home/app' });
  const bot = agent(app);
  bot.bash('git worktree add -q ../side');
  bot.cwd = app.path('../side');
  bot.write('lib/a0.py', 'def sum0(): pass\n');
  bot.cwd = app.root;
  expect(bot.stop().sentBack).toMatch(/still broken: \S+\/side\/use0\.py:1 no longer fits total0/);
  app.sh('git worktree remove --force ../side');
  expect(app.json('report').scope.findings.map(({ kind }) => kind)).not.toContain('still broken');
});

test('`gate report` names a command whose end the hook has not seen', () => {
  const app = repo(pairs(1));
  const bot = agent(app);
  const call = bot.call('Bash', { command: './codemod' });
  bot.pre(call);
  app.write({ 'use0.py': 'pass\n' });
  bot.log(call, { is_error: true, content: 'Exit code 130' });
  expect(app.gate('report').stdout).toMatch(/Not checked.*what `\.\/codemod` changed: gate has not seen it end/s);
  app.gate('diff');
  expect(app.json('report')).toMatchObject({ not_checked: [], files: [{ path: 'use0.py' }] });
});
