import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { rulings, trials, useNewGit } from '../../../support/git.ts';
import { repo } from '../../../support/repo.ts';

const project = () => repo({ 'a.txt': 'a\n', 'sub/b.txt': 'b\n' }, { name: 'home/work/app' });
const NUKE = "alias.nuke 'reset --hard'";

test('an alias is held exactly when real git would run it and lose work', () => {
  const app = project();
  app.write({ '../../.config/git/config': '[alias]\n\tscrap = reset \\\n--hard ; continued\n' });
  const linked = 'git worktree add -q ../second && echo mine > ../second/a.txt';
  const table = [
    ['', 'git nuke', false],
    ['', 'git scrap', true],
    ['', 'XDG_CONFIG_HOME=/nowhere git scrap', false],
    [`git config ${NUKE}`, 'git NUKE', true],
    [`git config -f ../more ${NUKE} && git config include.path ../../more`, 'git nuke', true],
    [`git config -f ../more ${NUKE} && git config includeIf.gitdir:work/.path ../../more`, 'git nuke', true],
    [`git config -f ../more ${NUKE} && git config includeIf.gitdir:play/.path ../../more`, 'git nuke', false],
    [`git config -f ../more ${NUKE}`, 'git -c include.path=$PWD/../more nuke', true],
    [`git config ${NUKE} && ${linked}`, 'cd ../second && git nuke', true],
    [`git config ${NUKE} && git config alias.show-all nuke`, 'git show-all', true],
    ["git config alias.undo '!git checkout -- a.txt'", 'cd sub && git undo', true],
    ["git config alias.status 'reset --hard'", 'git status', false],
    ['', `git config ${NUKE} && git nuke`, true],
    [`git config ${NUKE}`, 'git config alias.nuke status && git nuke', false],
  ];
  const rows = table.map(([setup, command]) => [`echo mine > a.txt; ${setup}`, command]);
  const found = trials(app, rows, 'cat ../*/a.txt').map(({ verdict, seen }, index) => [
    ...table[index].slice(0, 2),
    verdict === 'ask',
    /^a$/m.test(seen),
  ]);
  expect(found).toEqual(table.map((row) => [...row, row[2]]));
});

test("git's own subcommands are read, and a file is written, with no git process", () => {
  const app = project();
  const bot = agent(app);
  app.write({ '../bin/git': `#!/bin/sh\necho "$1" >> ${app.base}/started\nPATH=${app.env.PATH} exec git "$@"\n` });
  chmodSync(app.path('../bin/git'), 0o755);
  app.env.PATH = `${app.path('../bin')}:${app.env.PATH}`;
  bot.ask('git status && git -c color.ui=never log -3 && git ls-files && git config --get user.name');
  bot.write('a.txt', 'changed\n');
  expect(app.at(app.base).exists('started')).toBe(false);
  bot.ask('git lg');
  expect(app.at(app.base).read('started')).toMatch(/^config\n/);
});

/** Each row's command is held exactly when the commit that follows its setup gets past the hook that would refuse it. */
function expectSkips(app, table) {
  const rows = table.map(([setup, command]) => [setup, `${command} --allow-empty -m past`]);
  const found = trials(app, rows, 'git log --format=%s').map(({ rule, seen }, index) => [
    ...table[index].slice(0, 2),
    rule === 'git.skip-hooks',
    seen.includes('past'),
  ]);
  expect(found).toEqual(table.map((row) => [...row, row[2]]));
}

test('hooks are found where core.hooksPath puts them', () => {
  const app = project();
  for (const file of ['.hooks/pre-commit', '../../hooks/pre-commit']) {
    app.write({ [file]: '#!/bin/sh\nexit 1\n' });
    chmodSync(app.path(file), 0o755);
  }
  app.commit();
  const moved = 'git config core.hooksPath .hooks';
  expectSkips(app, [
    [moved, 'git commit', false],
    [moved, 'cd sub && git commit -n', true],
    [moved, 'git -c core.hooksPath=.hooks commit', false],
    [moved, 'git -c user.name=Other commit', false],
    [moved, 'git -c core.hooksPath= commit', true],
    [moved, 'git config --unset core.hooksPath && git commit', true],
    [
      moved,
      'GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=a.b GIT_CONFIG_VALUE_0=c GIT_CONFIG_KEY_1=core.hooksPath GIT_CONFIG_VALUE_1=/dev/null git commit',
      true,
    ],
    ["git config core.hooksPath '~/hooks'", 'git commit --no-verify', true],
    ['mkdir -p .git/hooks && ln -s ../../.hooks/pre-commit .git/hooks', 'git commit --no-verify', true],
  ]);
  app.sh(`git config --global core.hooksPath ${join(app.env.HOME, 'hooks')}`);
  expect(rulings(app, ['GIT_CONFIG_GLOBAL=/dev/null git commit -m x'])[0].rule).toBe('git.skip-hooks');
});

test('a hook that the config defines counts as one in a file does', (context) => {
  const app = useNewGit(project(), context);
  app.sh('git config hook.lint.command false && git config hook.lint.event pre-commit');
  expectSkips(app, [
    ['', 'git commit', false],
    ['', 'git commit --no-verify', true],
    ['', 'git -c hook.lint.enabled=false commit', true],
    ['', 'git -c hook.pre-commit.enabled=false commit', true],
    ['', 'git -c hook.lint.event= commit', true],
    ['', 'git -c hook.lint.command=true commit', true],
    ['', 'git -c hook.other.enabled=false commit', false],
    ['', 'git -c core.hooksPath=/dev/null commit', false],
    ['', 'git config set hook.lint.enabled false && git commit', true],
    ['', 'git config unset hook.lint.event && git commit', true],
    ['', 'git config remove-section hook.lint && git commit', true],
    ['', 'git config set --append hook.lint.event pre-push && git commit', false],
  ]);
  app.sh('git config hook.lint.enabled false');
  expect(rulings(app, ['git commit -n -m x', 'git push --no-verify']).map(({ verdict }) => verdict)).toEqual([
    'pass',
    'pass',
  ]);
});
