import { expect, test } from 'vitest';
import { agent } from '../support/agent.ts';
import { diskOf, gitStateOf } from '../support/disk.ts';
import { repo } from '../support/repo.ts';
import { request } from './support.ts';

const FILES = { 'bounds.json': '{"forbidden_areas": ["vault/"]}\n', a: 'a\n', b: 'b\n', c: 'c\n' };

test.each([
  ['merge', 'git merge up'],
  ['rebase', 'git rebase up'],
  ['cherry-pick', 'git cherry-pick up'],
  ['revert', 'git revert --no-edit up'],
  ['am', 'git format-patch -1 --stdout up | git am -3'],
])('in `git %s` that has stopped, the rules hold, git is left alone and rewind waits', (operation, command) => {
  const app = repo(FILES);
  app.sh('git switch -qc up');
  app.commit({ a: 'theirs\n', 'bounds.json': '{"forbidden_areas": ["vault/", "x/"]}\n' }).sh('git switch -q main');
  app.commit({ a: 'ours\n', 'bounds.json': '{"forbidden_areas": ["vault/", "y/"]}\n' });
  const who = agent(app);
  who.bash('touch earlier');
  expect(app.run('bash', ['-c', command]).status).not.toBe(0);
  expect(who.ask(`git ${operation} --abort`).permission).toBeUndefined();
  who.post({ tool_name: 'Bash', tool_use_id: `call_${who.calls}` });
  app.write({ a: 'resolved by the person\n' });
  const git = gitStateOf(app);

  expect(who.write('vault/key', 'x\n')).toMatchObject({
    permission: 'deny',
    message: expect.stringContaining('bounds.json'),
  });
  expect(who.ask(`git ${operation} --abort`).reason).toMatch(/not the agent's.* a \(/);
  const disk = diskOf(app.root);
  const { status, stderr } = app.gate('rewind --yes');
  expect([status, stderr]).toEqual([1, expect.stringMatching(`${operation} is in progress.*Finish it`)]);
  expect([diskOf(app.root), gitStateOf(app)]).toEqual([disk, git]);
  app.sh(`git add a && ${/`(git [^`]+)`/.exec(stderr)[1]}`);
  expect([app.gate('rewind --yes').status, app.exists('earlier')]).toEqual([0, false]);
});

test('a shallow clone is guarded and rewound, and what needs more history says how to get it', () => {
  const origin = repo(FILES);
  origin.sh('git branch old');
  origin.commit({ a: 'A\n' }).commit({ b: 'B\n' });
  origin.sh(`git clone -q --depth 1 --no-single-branch 'file://${origin.root}' ../clone`);
  const app = origin.at(origin.path('../clone'));
  const who = agent(app);
  expect(who.write('vault/key', 'x\n').permission).toBe('deny');
  who.bash('rm a');
  expect(who.stop().message).toContain('1 file +0 -1');
  expect(app.gate('verify --base origin/old').stderr).toMatch(/no commit in common\. Fetch more history/);

  origin.commit({ c: 'C\n' }).commit({ c: 'CC\n' });
  app.sh('git fetch -q --depth 1 && git reset -q --keep origin/main');
  expect([app.gate('rewind --yes').status, app.read('a'), app.read('c')]).toEqual([0, 'A\n', 'CC\n']);
});

test.each(['mv', 'cp -a'])(
  'after `%s` of the repository, sessions, open calls and approvals go on in the new place',
  (move) => {
    const old = repo({ ...FILES, 'f.ts': 'export function f() {}\n', 'use.ts': "import { f } from './f';\nf();\n" });
    const start = diskOf(old.root);
    const who = agent(old);
    who.write('f.ts', 'export function f(needed: number) {}\n');
    const { id } = old.json('assess -', request({ c: 'C\n' }));
    const open = who.call('Bash', { command: 'rm a' });
    who.pre(open);
    old.sh(`rm a && ${move} '${old.root}' '../moved here'`);
    who.log(open, { content: '' });
    const left = move === 'mv' ? null : diskOf(old.path('.git/gate'));

    const app = old.at(old.path('../moved here'));
    Object.assign(who, { repo: app, cwd: app.root });
    expect(who.stop()).toMatchObject({
      sentBack: expect.stringContaining('use.ts:2'),
      message: expect.stringContaining('2 files +1 -2'),
    });
    who.write('f.ts', 'export function f() {}\n');
    expect(who.stop()).toMatchObject({ sentBack: undefined, message: expect.stringContaining('1 file +0 -1') });
    expect([app.gate(`apply ${id}`).status, app.gate('rewind --yes').status]).toEqual([0, 0]);
    expect(diskOf(app.root)).toEqual({ ...start, c: start.c.replace('c\n', 'C\n') });
    if (left) expect(diskOf(old.path('.git/gate'))).toEqual(left);
  },
);
