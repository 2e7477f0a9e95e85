import { randomBytes } from 'node:crypto';
import { readdirSync, statSync, truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openProject } from '../../../../gate/base/repo/project.ts';
import { prune } from '../../../../gate/record/checkpoint/prune.ts';
import { agent } from '../../../support/agent.ts';
import { diskOf, gitStateOf } from '../../../support/disk.ts';
import { folder, readFixture, repo } from '../../../support/repo.ts';

const FILES = { 'src/a.txt': 'a\n', 'src/b.txt': 'b\n', '.gitignore': '*.local\ndata/\n' };
const reported = (kind) => readFixture('field-reports.json').filter((report) => report.kind === kind);
/** Runs a command as the person would agree to it, through a program that gate cannot read. */
const opaque = (who, command) =>
  who.perform(who.call('Bash', { command: 'some-tool' }), () => who.repo.run('bash', ['-c', command]));

test('what a turn did through the shell is previewed, rewound and brought back', () => {
  const app = repo({ 'src/old.ts': 'export const o = 1\n' });
  const who = agent(app);
  const start = diskOf(app.root);
  expect(who.bash(reported('rewind-misses-shell')[0].input.tool_input.command).permission).toBeUndefined();
  who.stop();
  const later = diskOf(app.root);
  expect(app.json('rewind --dry-run').files).toEqual([
    { path: 'src/new.ts', action: 'delete' },
    { path: 'src/old.ts', action: 'restore' },
  ]);
  expect([app.gate('rewind').status, diskOf(app.root)]).toEqual([2, later]);
  expect([app.gate('rewind --yes').status, diskOf(app.root)]).toEqual([0, start]);
  expect(app.json('report').scope.changed_files).toEqual([]);
  expect([app.gate('rewind --undo --yes').status, diskOf(app.root)]).toEqual([0, later]);
});

test('each rewind goes one turn further back, and an id or a path narrows it', () => {
  const app = repo(FILES);
  const who = agent(app);
  for (const text of ['1\n', '2\n', '3\n']) {
    who.write('src/a.txt', text);
    who.write('src/b.txt', text);
    who.stop();
  }
  const both = () => app.read('src/a.txt') + app.read('src/b.txt');
  app.gate('rewind --yes');
  expect(both()).toBe('2\n2\n');
  app.gate('rewind --yes');
  expect(both()).toBe('1\n1\n');
  const start = app.json('checkpoints').checkpoints.at(-1);
  expect(start.reason).toBe('start');
  app.gate(`rewind ${start.id.slice(0, 6)} --path src/b.txt --yes`);
  expect(both()).toBe('1\nb\n');
});

test("a rewind leaves the person's later work, in other files and in the session's own", () => {
  const app = repo({ 'packages/a/x.ts': 'x\n', 'packages/a/z.ts': 'z\n', 'packages/b/y.ts': 'y\n' });
  const who = agent(app);
  who.bash('sed -i s/./agent/ packages/a/*.ts');
  app.write({ 'packages/b/y.ts': 'mine\n', 'packages/a/z.ts': 'agent and mine\n' });
  expect(app.json('rewind --yes')).toMatchObject({
    status: 1,
    files: [{ path: 'packages/a/x.ts' }],
    left: [{ path: 'packages/a/z.ts' }],
  });
  expect(['a/x', 'a/z', 'b/y'].map((name) => app.read(`packages/${name}.ts`))).toEqual([
    'x\n',
    'agent and mine\n',
    'mine\n',
  ]);
  app.gate(`rewind ${app.json('checkpoints').checkpoints.at(-1).id} --path packages/a --force --yes`);
  expect(app.read('packages/a/z.ts')).toBe('z\n');
  app.gate('rewind --undo --yes');
  expect(app.read('packages/a/z.ts')).toBe('agent and mine\n');
});

test('a change during a test run is rewound only when it is named', () => {
  const app = repo(FILES);
  const who = agent(app);
  who.perform(who.call('Bash', { command: 'npx vitest run' }), () => void app.write({ 'src/b.txt': 'saved\n' }));
  expect([app.json('rewind --yes').unattributed, app.read('src/b.txt')]).toEqual([['src/b.txt'], 'saved\n']);
  app.gate('rewind --path src/b.txt --yes');
  expect(app.read('src/b.txt')).toBe('b\n');
});

test.each([
  'git reset -q --hard && git clean -qfd',
  'git checkout -qf main && rm new.txt',
  'git checkout -- . && rm new.txt',
  'rm -rf src data *.local new.txt',
])("the person's uncommitted and ignored work comes back after `%s`", (command) => {
  const app = repo(FILES).write({
    'src/a.txt': 'mine\n',
    'new.txt': 'new\n',
    'src/x.local': 'x',
    'y.local': 'y',
    'data/deep/db': 'rows',
  });
  const start = diskOf(app.root);
  agent(app).bash(command, { yes: true });
  expect(app.exists('new.txt')).toBe(false);
  expect([app.gate('rewind --yes').status, diskOf(app.root)]).toEqual([0, start]);
});

test('bytes and modes come back exactly, whatever git converts, filters or is told to overlook', () => {
  const app = repo({ '.gitattributes': '*.rot filter=rot\n*.crlf eol=crlf\n*.id ident\n' });
  app.sh(
    'git config filter.rot.clean "tr a-m n-z" && git config filter.rot.smudge cat && git config core.autocrlf true',
  );
  app.write({
    'a.rot': 'abc',
    'b.crlf': 'lf\nonly\n',
    'c.txt': 'one\r\ntwo\n',
    'd.id': '$Id: x $',
    'e.txt': 'e',
    private: 'p',
    run: 'r',
    plain: 'x',
  });
  app.sh(
    'chmod 600 private && chmod 750 run && ln -s plain link && git add -A 2>/dev/null && git commit -qm all && git update-index --assume-unchanged e.txt && echo local > e.txt',
  );
  expect(app.sh('git status --porcelain')).toBe('');
  const start = diskOf(app.root);
  opaque(
    agent(app),
    'rm a.rot b.crlf c.txt d.id e.txt private link plain && chmod 644 run && echo file > link && mkdir plain && echo x > plain/x',
  );
  const later = diskOf(app.root);
  expect([app.gate('rewind --yes').status, diskOf(app.root)]).toEqual([0, start]);
  expect([app.gate('rewind --undo --yes').status, diskOf(app.root)]).toEqual([0, later]);
});

test('a file that was only ignored before is not taken for a new one', () => {
  const app = repo(FILES).write({ 'keys.local': 'mine' });
  opaque(agent(app), ': > .gitignore');
  app.gate('rewind --yes');
  expect([app.read('keys.local'), app.read('.gitignore')]).toEqual(['mine', FILES['.gitignore']]);
});

test('a command that the host never reported the end of is rewound too, outside git as well', () => {
  const app = folder({ ...FILES, '.gate/config.json': { rules: { 'files.delete-recursive': 'pass' } } });
  const start = diskOf(app.root);
  agent(app, 'codex').ask('rm -r src');
  app.sh('rm -r src');
  expect([app.gate('rewind --yes').status, diskOf(app.root)]).toEqual([0, start]);
});

test('commits and pushes stay, and are listed', () => {
  const app = repo(FILES);
  app.sh('git init -q --bare ../remote.git && git remote add origin ../remote.git');
  agent(app).bash('echo A > src/a.txt && git commit -qam "Shout" && git push -q origin main');
  expect(app.json('rewind --yes').not_undone).toEqual([
    'git push -q origin main',
    expect.stringMatching(/^commit \w+ Shout$/),
  ]);
  expect(app.sh('git status --porcelain && git log -1 --format=%s')).toBe(' M src/a.txt\nShout\n');
});

test.each([
  ['git switch -q --discard-changes -c other HEAD~', 'the branch changed', 'git switch main'],
  ['git reset -q --hard HEAD~', 'commits were dropped', 'git reset --keep'],
  [
    'GIT_SEQUENCE_EDITOR="sed -i s/pick/edit/" git rebase -q -i --autostash HEAD~',
    'a rebase is in progress',
    'git rebase --abort',
  ],
])('after `%s` it stops, and the command that it prints lets it go on', (command, cause, fix) => {
  const app = repo(FILES).commit({ 'src/b.txt': 'B\n' }).write({ 'src/b.txt': 'mine\n' });
  const start = diskOf(app.root);
  const head = app.sh('git rev-parse --short=12 HEAD').trim();
  const who = agent(app);
  who.write('src/a.txt', 'A\n');
  who.bash(command, { yes: true });
  const { status, stderr } = app.gate('rewind --yes');
  expect([status, stderr]).toEqual([1, expect.stringMatching(new RegExp(`${cause}.*${head}.*\`${fix}`))]);
  app.sh(/`(git [^`]+)`/.exec(stderr)[1]);
  app.gate('rewind --yes');
  expect(diskOf(app.root)).toEqual(start);
});

/** A file that is larger than the store, and takes no room on the disk. */
function huge(app, path) {
  truncateSync(app.write({ [path]: path }).path(path), 2 ** 30);
  return statSync(app.path(path)).ino;
}

test('what a checkpoint cannot hold is named, and a rewind says what it could not put back', () => {
  const app = repo(FILES);
  huge(app, 'huge.bin');
  opaque(agent(app), 'rm huge.bin');
  expect(app.json('checkpoints').checkpoints[0].skipped).toEqual(['huge.bin (past the caps)']);
  expect(app.json('rewind --yes')).toMatchObject({
    status: 1,
    left: [{ path: 'huge.bin', why: expect.stringContaining('past the caps') }],
  });
});

test.each(['big2.csv', 'src/a.txt'])('a file too large to save that went to %s is moved back', (path) => {
  const app = repo(FILES);
  const inode = huge(app, 'big.csv');
  opaque(agent(app), `mv big.csv ${path} && echo changed > src/b.txt`);
  expect([app.gate('rewind --yes').status, app.sh('git status --short')]).toEqual([0, '?? big.csv\n']);
  expect(statSync(app.path('big.csv')).ino).toBe(inode);
  expect([app.gate('rewind --undo --yes').status, statSync(app.path(path)).ino]).toEqual([0, inode]);
});

test("a large file's mode goes back and forth, and leaves nothing behind", () => {
  const app = repo(FILES);
  huge(app, 'big.csv');
  const state = () => app.sh('stat -c %a big.csv; git status --short');
  const start = state();
  agent(app).bash('chmod 700 big.csv');
  expect([app.gate('rewind --yes').status, state()]).toEqual([0, start]);
  expect([app.gate('rewind --undo --yes').status, state()]).toEqual([0, '700\n?? big.csv\n']);
});

test('a rewind leaves a new file that is too large to save, and does the rest', () => {
  const app = repo(FILES);
  opaque(agent(app), 'truncate -s 1G new.bin && echo changed > src/b.txt');
  expect(app.json('rewind --yes')).toMatchObject({ status: 1, left: [{ path: 'new.bin' }] });
  expect(app.sh('git status --short')).toBe('?? new.bin\n');
});

test('a rewind leaves the only copy of a file whose saved one has gone', () => {
  const app = repo(FILES).write({ 'notes.md': 'mine\n' });
  const who = agent(app);
  who.bash('cp notes.md moved.md');
  who.bash('rm notes.md', { yes: true });
  app.sh('rm .git/gate/blobs/*');
  expect(app.json('rewind --yes').left).toContainEqual({
    path: 'moved.md',
    why: 'it may be the only copy of notes.md',
  });
  expect(app.read('moved.md')).toBe('mine\n');
});

test('pruning keeps the store under its cap, and what a destructive command took goes last', () => {
  const app = repo(FILES).write({ 'precious.bin': randomBytes(100_000) });
  const start = diskOf(app.root);
  const who = agent(app);
  const git = gitStateOf(app);
  who.bash('rm precious.bin', { yes: true });
  for (let turn = 0; turn < 8; turn++) {
    app.write({ 'changing.bin': randomBytes(100_000) });
    who.ask('npx vitest run');
    who.post({ tool_name: 'Bash', tool_use_id: `call_${who.calls}` });
  }
  prune(openProject(app.root), 400_000);
  const blobs = app.path('.git/gate/blobs');
  expect(readdirSync(blobs).reduce((sum, name) => sum + statSync(`${blobs}/${name}`).size, 0)).toBeLessThan(400_000);
  app.write({ 'changing.bin': null }).gate('rewind --yes');
  expect([diskOf(app.root), gitStateOf(app)]).toEqual([start, git]);
});

test("a full store keeps an earlier turn's work that a program has replaced", () => {
  const app = repo(FILES);
  const who = agent(app);
  who.write('draft.txt', 'first\n');
  who.stop();
  opaque(who, 'echo second >draft.txt');
  prune(openProject(app.root), 0);
  app.gate('rewind --yes');
  expect(app.read('draft.txt')).toBe('first\n');
});

describe('stage', () => {
  test('a codemod runs on a copy, and its changes are one candidate', () => {
    const app = repo(FILES).write({ 'src/untracked.txt': 'a\n' });
    const start = diskOf(app.root);
    const { id, files } = JSON.parse(
      app
        .at(app.path('src'))
        .gate([
          'stage',
          '--json',
          '--',
          'sh',
          '-c',
          'echo noise; sed -i s/a/A/ $(git ls-files); rm b.txt; echo x > ../run; chmod +x ../run',
        ]).stdout,
    );
    expect([files.map(({ path }) => path), diskOf(app.root)]).toEqual([
      ['run', 'src/a.txt', 'src/b.txt', 'src/untracked.txt'],
      start,
    ]);
    app.gate(`apply ${id}`);
    expect(diskOf(app.root)).toMatchObject({ run: '755 x\n', 'src/a.txt': '644 A\n' });
    expect(readdirSync(app.env.TMPDIR)).toEqual([]);
  });

  test('a codemod that fails gives no candidate', () => {
    const app = repo(FILES);
    expect(app.gate(['stage', '--', 'sh', '-c', 'rm src/a.txt; exit 3'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('status 3'),
    });
    expect(app.sh('git status --porcelain')).toBe('');
  });
});
