import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { rulings } from '../../../support/git.ts';
import { repo } from '../../../support/repo.ts';

const project = (files = {}) =>
  repo(
    { 'README.md': '# app\n', 'src/a.txt': 'a\n', '.gitignore': '.env\n.trees\n', ...files },
    { name: 'home/work/app' },
  );
const verdicts = (app, commands) =>
  rulings(app, commands).map(({ verdict, rule }) => (verdict === 'pass' ? verdict : `${verdict} ${rule}`));

test('git rm starts an orphan branch unasked, and leaves history and the files that git does not track', () => {
  const app = project().write({ '.env': 'A=1\n', 'notes.txt': 'mine\n' });
  const bot = agent(app);
  for (const command of ['git checkout -q --orphan notes', 'git rm -rf .'])
    expect(bot.bash(command).permission).toBeUndefined();
  expect(app.sh('ls -A; git log --format=%s main')).toBe('.env\n.git\nnotes.txt\nstart\n');
  bot.stop();
  expect(app.json('report').scope.verdict).toBe('PASS');
});

test("git rm is held for the person's changes to tracked files, and by the rules of their paths", () => {
  const app = project({ 'bounds.json': { forbidden_areas: ['db/'] }, 'db/1.sql': 'select 1;\n', 'lib/b.txt': 'b\n' });
  app.write({ 'src/a.txt': 'mine\n', 'lib/new.txt': 'mine\n', 'lib/.env': 'A=1\n' });
  const table = {
    'git rm -r src': 'pass',
    'git rm -rf lib': 'pass',
    'git rm -r --cached .': 'pass',
    'git stash && git rm -rf src': 'pass',
    'git rm -rf src': 'ask files.delete-recursive',
    'cd src && git rm -rf .': 'ask files.delete-recursive',
    "git rm -f '*.txt'": 'ask files.delete',
    'git rm -f $(cat list)': 'ask files.delete',
    'git add lib && git rm -rf lib': 'ask files.delete-recursive',
    'git rm -r .': 'deny scope.forbidden',
    "cd lib && git rm ':/*.sql'": 'deny scope.forbidden',
  };
  expect(verdicts(app, Object.keys(table))).toEqual(Object.values(table));
  app.sh('git checkout -q --orphan notes');
  expect(verdicts(app, ['git rm -rf lib', 'git rm -rf src'])).toEqual(['pass', 'ask files.delete-recursive']);
});

test.each([
  ['a worktree beside the project', '../side', 'git worktree add -q ../side'],
  ['a worktree inside it', '.trees/side', 'git worktree add -q .trees/side'],
  ['a clone', '../side', 'git clone -q . ../side'],
])("in %s that it made, the agent may discard its own work and not the person's", (_, side, make) => {
  const app = project();
  const bot = agent(app);
  const passes = (command) => expect([command, bot.bash(command).permission]).toEqual([command, undefined]);
  passes(`${make} && echo new > ${side}/new.txt`);
  passes(`echo more >> ${side}/README.md`);
  passes(`git -C ${side} checkout -- README.md`);
  passes(`cd ${side} && node -e 'fs["writeFile" + "Sync"]("src/a.txt", "x")'`);
  expect(bot.write(`${side}/README.md`, '# app\nagain\n').permission).toBeUndefined();
  passes(`cd ${side} && git reset -q --hard && git clean -fq`);
  expect(app.sh(`git -C ${side} status --short`)).toBe('');
  bot.stop();
  expect(app.json('report').scope.verdict).toBe('PASS');

  app.write({ [`${side}/README.md`]: '# app\nmine\n', [`${side}/src/a.txt`]: 'a\nmine\n' });
  expect(bot.bash(`git -C ${side} checkout -- README.md`).permission).toBe('ask');
  passes(`sed -i s/app/shop/ ${side}/README.md`);
  bot.write(`${side}/src/a.txt`, 'a\nmine\nmore\n');
  expect(bot.bash(`git -C ${side} reset --hard`).reason).toContain('README.md, src/a.txt');
});

test("a worktree that the agent made may go with its own work in it, and the person's worktree may not", () => {
  const app = project();
  app.sh('git worktree add -q ../theirs');
  const bot = agent(app);
  bot.bash('git worktree add -q ../side');
  bot.bash('sed -i s/app/shop/ ../side/README.md ../theirs/README.md');
  expect(bot.bash('git worktree remove --force ../theirs').permission).toBe('ask');
  expect(bot.bash('git worktree remove --force ../side').permission).toBeUndefined();
});
