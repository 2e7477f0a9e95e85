import { expect, test } from 'vitest';
import { openProject } from '../../../../gate/base/repo/project.ts';
import { prepareRewind } from '../../../../gate/flows/rewind/rewind.ts';
import { openContext } from '../../../../hooks/context.ts';
import { agent } from '../../../support/agent.ts';
import { diskOf, gitStateOf } from '../../../support/disk.ts';
import { repo } from '../../../support/repo.ts';
import { numbered, playTurn } from '../../../support/turns.ts';

const a = (replaced?) => numbered('a', 40, replaced);

/** Turn 1 changes a.txt, a turn that only talks follows, and turn 2 changes a.txt again and adds two.txt. */
function twoTurns() {
  const app = repo({ 'a.txt': a(), 'b.txt': 'b\n' });
  const who = agent(app);
  playTurn(who, 'Shout the second line', () => who.bash('sed -i "2s/.*/ONE/" a.txt && echo one > b.txt'));
  playTurn(who, 'What did you do?', () => who.bash('cat a.txt'));
  playTurn(who, 'Now the tenth', () => {
    who.write('a.txt', a({ 2: 'ONE', 10: 'TWO' }));
    who.write('two.txt', 'two\n');
  });
  return { app, who };
}

test('turns that changed files are numbered, and listed with their prompts', () => {
  const { app, who } = twoTurns();
  expect(app.json('checkpoints').turns).toMatchObject([
    { number: 2, prompt: 'Now the tenth', changed: ['a.txt', 'two.txt'], rewound: [] },
    { number: 1, prompt: 'Shout the second line', changed: ['a.txt', 'b.txt'], rewound: [] },
  ]);
  app.gate('rewind --turn 1 --yes');
  const session = who.session.slice(0, 8);
  expect(app.gate('checkpoints').stdout.match(/^Turn.*/gm)).toEqual([
    `Turn 2 of ${session}: Now the tenth  (2 files)`,
    `Turn 1 of ${session}: Shout the second line  (2 files, rewound)`,
  ]);
});

test("one turn goes back alone, and the next turn's work and the person's stay", () => {
  const { app } = twoTurns();
  app.write({ 'a.txt': a({ 2: 'ONE', 10: 'TWO', 30: 'MINE' }) });
  const later = diskOf(app.root);
  const { status, stdout } = app.gate('rewind --turn 1 --yes');
  expect([status, stdout]).toEqual([0, expect.stringMatching(/turn 1 .*: Shout the.*\n.*a.txt {2}\(keeps later/)]);
  expect(['a.txt', 'b.txt', 'two.txt'].map((path) => app.read(path))).toEqual([
    a({ 10: 'TWO', 30: 'MINE' }),
    'b\n',
    'two\n',
  ]);
  const counted = () => app.gate('report').stdout.match(/\d+ files? \+\d+ -\d+/)[0];
  expect([counted(), app.gate('diff --stat').stdout]).toEqual([
    '2 files +2 -1',
    expect.stringContaining('2 files +2 -1'),
  ]);
  expect(app.gate('rewind --turn 1 --yes')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('rewound already'),
  });

  app.gate('rewind --undo --yes');
  expect([diskOf(app.root), counted()]).toEqual([later, '3 files +4 -3']);
  app.gate('rewind --turn 1 --yes');
  app.gate('rewind --yes');
  expect(app.sh('git status --short; git diff --shortstat')).toMatch(/^ M a.txt\n 1 file changed, 1 insertion/);
  expect(app.gate('rewind --yes').stderr).toContain('there is nothing to rewind');
});

test('a real conflict leaves that file alone and says so, and --force overwrites it', () => {
  const { app } = twoTurns();
  const mine = a({ 2: 'ONE, and mine', 10: 'TWO' });
  app.write({ 'a.txt': mine });
  expect(app.json('rewind --turn 1 --yes')).toMatchObject({
    status: 1,
    files: [{ path: 'b.txt' }],
    left: [{ path: 'a.txt', why: expect.stringContaining('conflicts') }],
  });
  expect(app.read('a.txt')).toBe(mine);
  expect([app.gate('rewind --turn 1 --path a.txt --force --yes').status, app.read('a.txt')]).toEqual([0, a()]);
});

test('--path takes back the last turn that changed the file, and then the one before', () => {
  const { app } = twoTurns();
  expect([app.json('rewind --path b.txt --yes').turn, app.read('b.txt')]).toEqual([1, 'b\n']);
  expect([app.json('rewind --path a.txt --yes').turn, app.read('a.txt')]).toEqual([2, a({ 2: 'ONE' })]);
  expect([app.json('rewind --path a.txt --yes').turn, app.read('a.txt')]).toEqual([1, a()]);
  expect(app.exists('two.txt')).toBe(true);
  expect(app.gate('rewind --path a.txt --yes')).toMatchObject({ status: 2, stderr: expect.stringContaining('a.txt') });
});

test('a turn, a path or a session that is not there is an error that names it', () => {
  const { app } = twoTurns();
  const later = diskOf(app.root);
  for (const [flags, cause] of [
    ['--turn 3', 'has no turn 3: it has 2 turns'],
    ['--turn two', 'Give the number of a turn'],
    ['--turn 1 --path two.txt', 'two.txt has no change to take back in turn 1'],
    ['--path nope.txt', 'nope.txt'],
    ['--turn 1 --undo', '--turn cannot go with --undo'],
    ['--turn 1 --session zzz', '"zzz"'],
  ])
    expect(app.gate(`rewind --yes ${flags}`), flags).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    });
  expect(diskOf(app.root)).toEqual(later);
});

test.each([
  ['a new branch and a commit', ['git checkout -qb feat', 'echo new > b.txt', 'rm a.txt', 'git commit -qam work']],
  [
    'all of that in one command',
    ['git checkout -qb feat && echo new > b.txt && git rm -q a.txt && git commit -qam work'],
  ],
  ['an amended commit', ['echo new > b.txt', 'rm a.txt', 'git commit -qa --amend -m work']],
])('%s is no obstacle', (_, commands) => {
  const app = repo({ 'a.txt': a(), 'b.txt': 'first\n' }).commit({ 'b.txt': 'b\n' });
  const start = diskOf(app.root);
  const who = agent(app);
  for (const command of commands) who.bash(command, { yes: true });
  const git = gitStateOf(app);
  expect(app.json('rewind --yes')).toMatchObject({
    status: 0,
    not_undone: expect.arrayContaining([expect.any(String)]),
  });
  expect([diskOf(app.root), gitStateOf(app)]).toEqual([start, git]);
});

test('work on the branch that a forced switch led to goes back first, so that git can switch back', () => {
  const app = repo({ 'a.txt': 'old\n' });
  app.sh('git branch old');
  app.commit({ 'a.txt': 'new\n', 'b.txt': 'b\n' }).write({ 'a.txt': 'mine\n' });
  const start = diskOf(app.root);
  const who = agent(app);
  who.bash('git checkout -qf old', { yes: true });
  who.write('b.txt', 'in the way\n');
  expect(app.gate('rewind --yes')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Run `git switch main`'),
  });
  app.sh('git switch -q main');
  expect([app.gate('rewind --yes').status, diskOf(app.root)]).toEqual([0, start]);
});

test('a moved file goes back with what was done to it since', () => {
  const app = repo({ 'a.txt': a() });
  const who = agent(app);
  playTurn(who, 'Move it', () => {
    who.bash('mkdir d && mv a.txt d/b.txt');
    who.write('d/b.txt', a({ 2: 'ONE' }));
  });
  app.write({ 'd/b.txt': a({ 2: 'ONE', 30: 'MINE' }) });
  const later = diskOf(app.root);
  expect(app.gate('rewind --yes').status).toBe(0);
  expect([app.read('a.txt'), app.exists('d')]).toEqual([a({ 30: 'MINE' }), false]);
  expect([app.gate('rewind --undo --yes').status, diskOf(app.root)]).toEqual([0, later]);
});

test("a turn that worked in a subagent's worktree is not passed over", () => {
  const app = repo({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  app.sh('git worktree add -q ../side');
  const side = app.at(app.path('../side'));
  const who = agent(app);
  playTurn(who, 'Here', () => who.write('a.txt', 'one\n'));
  playTurn(who, 'There', () => {
    who.cwd = side.root;
    who.write('b.txt', 'two\n');
    who.cwd = app.root;
  });
  const { status, stderr } = app.gate('rewind --yes');
  expect([status, stderr, app.read('a.txt')]).toEqual([
    1,
    expect.stringContaining(`1 file in the worktree ${side.root}`),
    'one\n',
  ]);
  expect(app.gate('diff').stdout).toContain(`# 1 file in the worktree ${side.root}`);
  expect(app.gate('checkpoints').stdout).toMatch(/^Turn 2 .*There {2}\(1 file in the worktree side\)/m);
  expect([side.gate(`${/`gate (rewind [^`]+)`/.exec(stderr)[1]} --yes`).status, side.read('b.txt')]).toEqual([
    0,
    'b\n',
  ]);
  expect([app.gate('rewind --yes').status, app.read('a.txt')]).toEqual([0, 'a\n']);
});

test('a file that is saved between the preview and the yes is left', async () => {
  const { app } = twoTurns();
  const rewind = await prepareRewind(openContext(openProject(app.root), null), {
    paths: [],
    force: false,
    undo: false,
  });
  app.write({ 'two.txt': 'saved just now\n' });
  expect(rewind.perform().left).toEqual([{ path: 'two.txt', why: 'it has changed since the preview' }]);
  expect([app.read('a.txt'), app.read('two.txt')]).toEqual([a({ 2: 'ONE' }), 'saved just now\n']);
});

test.each([
  ['git has stashed it', 'git stash -qu'],
  ['it has grown large', 'truncate -s 9M b.txt'],
])('a moved file gets its old name back although %s', (_, command) => {
  const app = repo({ 'other.txt': '' }).write({ 'a.txt': 'mine\n' });
  const who = agent(app);
  who.bash('mv a.txt b.txt');
  who.bash(command, { yes: true });
  expect([app.gate('rewind --yes').status, app.read('a.txt'), app.exists('b.txt')]).toEqual([0, 'mine\n', false]);
});

test('UTF-16 that two have changed is a conflict, and stops no other file', () => {
  const wide = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const app = repo({ 'wide.txt': wide(a()), 'b.txt': 'b\n' });
  const who = agent(app);
  who.perform(
    who.call('Bash', { command: 'codemod' }),
    () => void app.write({ 'wide.txt': wide(a({ 1: 'ONE' })), 'b.txt': 'B\n' }),
  );
  app.write({ 'wide.txt': wide(a({ 1: 'ONE', 30: 'MINE' })) });
  expect(app.json('rewind --yes')).toMatchObject({
    status: 1,
    files: [{ path: 'b.txt' }],
    left: [{ path: 'wide.txt' }],
  });
});

test('an edit is taken out of a file that a later turn moved, and a new file that it moved is not passed over', () => {
  const app = repo({ 'a.txt': a() });
  const who = agent(app);
  playTurn(who, 'Edit', () => who.bash('sed -i "2s/.*/ONE/" a.txt && echo new > new.txt'));
  playTurn(who, 'Move', () => {
    who.bash('mv a.txt b.txt && mv new.txt newer.txt');
    who.write('b.txt', a({ 2: 'ONE', 10: 'TWO' }));
  });
  const later = diskOf(app.root);
  const left = [{ path: 'new.txt', why: expect.stringContaining('moved it to newer.txt') }];
  expect(app.json('rewind --turn 1 --yes')).toMatchObject({ status: 1, left });
  expect([app.read('b.txt'), app.exists('a.txt')]).toEqual([a({ 10: 'TWO' }), false]);
  expect(app.json('diff --path b.txt').files).toMatchObject([{ from: 'a.txt', added: 1, removed: 1 }]);
  app.gate('rewind --undo --yes');
  expect(diskOf(app.root)).toEqual(later);
  for (const flags of ['--turn 1', '--turn 2', '--path new.txt --session latest']) app.gate(`rewind ${flags} --yes`);
  expect(app.sh('git status --short')).toBe('');
});

test('taking back a turn does not bring back what a later one discarded', () => {
  const { app, who } = twoTurns();
  playTurn(who, 'Drop it all', () => who.bash('git checkout a.txt'));
  expect([app.gate('rewind --turn 2 --yes').status, app.read('a.txt')]).toEqual([0, a()]);
});

test.each([
  [['git stash -q && git pull -q ../up main && git stash pop -q && sed -i "10s/.*/TWO/" a.txt']],
  [['git pull -q --rebase --autostash ../up main && sed -i "10s/.*/TWO/" a.txt && git commit -qam two']],
  [['git stash -q && git pull -q ../up main', 'git stash pop -q', 'sed -i "10s/.*/TWO/" a.txt']],
])("the lines that a pull brings to a file with uncommitted work are not the turn's: %s", (commands) => {
  const app = repo({ 'a.txt': a() });
  app.sh('git clone -q . ../up && cd ../up && sed -i "30s/.*/PULLED/" a.txt && git commit -qam up');
  const who = agent(app);
  playTurn(who, 'Edit', () => who.write('a.txt', a({ 2: 'ONE' })));
  playTurn(who, 'Pull and go on', () => {
    for (const command of commands) who.bash(command);
  });
  expect(app.json('diff').files).toMatchObject([{ added: 2, removed: 2 }]);
  expect([app.gate('rewind --yes').status, app.read('a.txt')]).toEqual([0, a({ 2: 'ONE', 30: 'PULLED' })]);
});

test('line ends that git has converted since are no conflict', () => {
  const app = repo({ 'a.txt': a() });
  app.sh('git config core.autocrlf true');
  const who = agent(app);
  playTurn(who, 'Edit', () => who.bash('sed -i "2s/.*/ONE/" a.txt && echo new > new.txt'));
  app.sh('git stash -qu && git stash pop -q');
  expect(app.json('diff').files).toMatchObject([{ added: 1, removed: 1 }, { change: 'created' }]);
  expect(app.gate('rewind --yes').status).toBe(0);
  expect([app.read('a.txt'), app.exists('new.txt')]).toEqual([a().replaceAll('\n', '\r\n'), false]);
});

test.each([
  ['as it was', 'mv notes.txt old.txt'],
  ['and edited', 'mv notes.txt old.txt && echo more >> old.txt'],
  ['over another', 'mv notes.txt b.txt && mv b.txt old.txt'],
])('a file that was moved %s stays while its old name is taken', (_, command) => {
  const app = repo({ 'b.txt': 'b\n' }).write({ 'notes.txt': a() });
  const who = agent(app);
  playTurn(who, 'Archive the notes', () => who.bash(`${command} && echo new > other.txt`));
  app.write({ 'notes.txt': 'fresh\n' });
  const { status, left } = app.json('rewind --yes');
  expect([status, left.at(-1)]).toEqual([1, { path: 'old.txt', why: 'it may be the only copy of notes.txt' }]);
  expect(app.read('old.txt')).toContain(a());
  expect([app.read('notes.txt'), app.read('b.txt'), app.exists('other.txt')]).toEqual(['fresh\n', 'b\n', false]);
});

test('brackets in a path name that folder alone', () => {
  const app = repo({ 'app/[id]/page.txt': '1\n', 'app/d/page.txt': '1\n' });
  const who = agent(app);
  playTurn(who, 'Change both', () => who.bash('sed -i s/1/2/ app/*/page.txt'));
  expect(app.json('diff --path app/[id]').files.map(({ path }) => path)).toEqual(['app/[id]/page.txt']);
  app.gate('rewind --path app/[id]/page.txt --yes');
  expect([app.read('app/[id]/page.txt'), app.read('app/d/page.txt')]).toEqual(['1\n', '2\n']);
});
