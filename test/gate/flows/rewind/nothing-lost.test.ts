// One example of each way in which a call that passed could lose a file. test/fuzz/losses generates many more.
import { spawnSync } from 'node:child_process';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { endTurn, projectAtHome } from '../../../fuzz/losses/home.ts';
import { admittedLosses, names, rewind } from '../../../fuzz/losses/oracle.ts';
import { notIn, snapshot } from '../../../fuzz/losses/snapshot.ts';
import { agent } from '../../../support/agent.ts';
import { LAUNCHER, PROJECT } from '../../../support/repo.ts';

const MIB = 2 ** 20;
const MINE = 'the only copy\n';
const COMMIT = 'git init -q && git add -A && git commit -qm start';
const MANIFEST = { name: 'app', scripts: { build: 'tsc' }, devDependencies: { typescript: '5' } };

/** The large files here differ only in their first bytes and their size. */
const look = (app) => snapshot(app, 2 ** 16);
const many = (count, pathOf, content?) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [pathOf(index), content ?? `${pathOf(index)}\n`]));

/** A number is a sparse file of that many MiB. */
function put(app, files) {
  for (const [path, content] of Object.entries(files)) {
    app.write({ [path]: typeof content === 'number' ? `${path}\n` : content });
    if (typeof content === 'number') truncateSync(app.path(path), content * MIB);
  }
}

/** `committed` is committed, `ignored` is the .gitignore, `setUp` is run, and then `files` are written. */
function project({ committed = {}, ignored = '', setUp = '', files = {}, git = true } = {}) {
  const app = projectAtHome();
  put(app, { 'README.md': '# app\n', '.gitignore': ignored.replaceAll(' ', '\n'), ...committed });
  app.sh(`set -e; ${git ? COMMIT : ':'}; ${setUp}`);
  put(app, files);
  return app;
}

/** A step is a command, a function of the agent, or `[command, what it does]` for a program that need not be installed. */
function take(who, step) {
  if (typeof step === 'function') return step(who);
  const [command, work = command] = [step].flat();
  return who.perform(who.call('Bash', { command }), () => ({ stdout: who.repo.sh(work) }));
}

/** Takes the steps as one turn, and checks that a rewind brings every file back and that its undo does too. */
function turn(app, steps, leftToGit = []) {
  const start = look(app);
  const who = agent(app);
  const replies = steps.map((step) => take(who, step));
  endTurn(who);
  const { status, later, said } = rewind(app, look);
  const rewound = look(app);
  expect(
    notIn(rewound, start).filter((path) => !leftToGit.includes(path)),
    said.join(''),
  ).toEqual([]);
  if (leftToGit.length > 0) expect(said.join('')).toContain(`Not undone by a rewind\n  ${steps[0]}`);
  if (replies.some(({ after }) => after)) expect(later, 'the steps must change something').not.toEqual(start);
  const undo = app.gate('rewind --undo --yes');
  expect(look(app), undo.stdout + undo.stderr).toEqual(later);
  return { held: replies.flatMap(({ reason }) => reason ?? []), status, said, extra: notIn(start, rewound) };
}

const SOURCES = 'mkdir -p lib/src; echo one >lib/src/a.c; echo two >lib/src/b.c';
const NESTED = `${SOURCES}; (cd lib; ${COMMIT})`;
const SUBMODULE = `(cd ..; ${NESTED}); git -c protocol.file.allow=always submodule add -q "$HOME/work/lib" lib; git commit -qm lib`;
const INNER_WORK = { 'lib/src/a.c': MINE, 'lib/src/new.c': 'new\n' };
const indirectly = (name, code) => ({
  [name]: "require('./work.js');\n",
  'work.js': `const fs = require('fs');\n${code}\n`,
});
const write = (path) => (who) => who.write(path, '# Analysis\n');

describe('it passes, and a rewind brings the bytes back', () => {
  test.for([
    ['a rename of a large untracked file', { files: { 'big.csv': 9 } }, 'mv big.csv big2.csv'],
    [
      'renames of four files of 100 MiB',
      { files: many(4, (index) => `${index}.bin`, 100) },
      'mv 0.bin a.bin; mv 1.bin b.bin; mv 2.bin c.bin; mv 3.bin d.bin',
    ],
    ['a delete in a submodule', { setUp: SUBMODULE, files: INNER_WORK }, 'rm -rf lib/src'],
    ['an edit in a submodule', { setUp: SUBMODULE, files: INNER_WORK }, 'sed -i d lib/src/*.c'],
    ['a delete in a nested repository', { setUp: NESTED, files: INNER_WORK }, 'rm -rf lib/src'],
    ['an edit in a nested repository', { setUp: NESTED, files: INNER_WORK }, 'sed -i d lib/src/*.c'],
    [
      'a script that rewrites .env',
      {
        ignored: '.env',
        committed: indirectly('setup.js', "fs.writeFileSync('.env', 'A=1');"),
        files: { '.env': MINE },
      },
      'node setup.js',
    ],
    [
      'a task that deletes ignored data through an imported module',
      {
        ignored: 'data/ dev.db',
        committed: {
          'package.json': { scripts: { reset: 'node reset.js' } },
          ...indirectly('reset.js', "for (const path of ['data', 'dev.db']) fs.rmSync(path, { recursive: true });"),
        },
        files: { 'data/rows.csv': 'rows\n', 'dev.db': MINE },
      },
      ['npm run reset', 'node reset.js'],
    ],
    [
      'a DELETE in an ignored database',
      { ignored: 'dev.db', files: { 'dev.db': MINE } },
      ['sqlite3 dev.db "DELETE FROM users WHERE id > 1"', 'printf X 1<>dev.db'],
    ],
    [
      "the project's own CLI, which empties an ignored database",
      {
        ignored: 'data/',
        committed: { 'pyproject.toml': '[project]\nname = "ledger"\n' },
        files: { 'data/main.db': MINE },
      },
      ['uv run ledger init-db --force', ': >data/main.db'],
    ],
    [
      'a delete of a model in out/',
      { ignored: 'out/', files: { 'out/model.ckpt': 9, ...many(210, (index) => `out/${index}.log`, '') } },
      'rm -rf out',
    ],
    [
      'a copy over a small file, with 5,200 untracked files elsewhere',
      { files: { ...many(5200, (index) => `many/${index}.txt`, ''), 'notes.md': 'mine\n' } },
      'cp README.md notes.md',
    ],
    ['an edit of 12 MiB', { files: { 'rows.csv': 12 } }, 'sed -i s/rows/cols/ rows.csv'],
    [
      'a delete of two folders of 70 MiB',
      { ignored: 'data*/', files: many(4, (index) => `data${index % 2}/${index}.bin`, 35) },
      'rm -rf data0 data1',
    ],
    ['a Write beside the project', { files: { '../other/notes.md': MINE } }, write('../other/notes.md')],
    ['a copy beside the project', { files: { '../other/notes.md': MINE } }, 'cp README.md ../other/notes.md'],
    [
      'a Write in ~/Documents',
      { files: { '../../Documents/notation.md': MINE } },
      write('../../Documents/notation.md'),
    ],
    [
      'a program in a folder without git',
      { git: false, files: { ...indirectly('tidy.js', "fs.rmSync('notes.md');"), 'notes.md': MINE } },
      'node tidy.js',
    ],
    ['an edit of a file whose name is not UTF-8', { setUp: "echo mine >$'caf\\xe9.txt'" }, 'sed -i d *.txt'],
    [
      'a program in another repository',
      { setUp: `(cd ..; ${NESTED})`, files: { '../lib/src/a.c': MINE, '../lib/new.c': 'new\n' } },
      ['cd ../lib/src && tidy-up', 'rm ../lib/new.c; echo x >../lib/src/a.c'],
    ],
    [
      'an archive unpacked beside the project',
      { setUp: 'tar cf ../a.tar README.md', files: { '../other/README.md': MINE } },
      'tar xf ../a.tar -C ../other',
    ],
    ['a delete of a committed file of 9 MiB', { committed: { 'big.csv': 9 } }, 'rm big.csv'],
  ])('%s', ([, layout, step]) => {
    const { held, status, extra, said } = turn(project(layout), [step]);
    expect({ held, status, extra }, said.join('')).toEqual({ held: [], status: 0, extra: [] });
  });
});

describe('it is held, or a rewind brings the bytes back', () => {
  test.for([
    [
      'a hard reset that recurses into a submodule',
      { setUp: `${SUBMODULE}; git config submodule.recurse true`, files: INNER_WORK },
      'git reset --hard',
    ],
    [
      'a checkout of a branch that tracks .env',
      {
        ignored: '.env',
        setUp: 'git switch -qc old; echo old >.env; git add -f .env; git commit -qm old; git switch -q main',
        files: { '.env': MINE },
      },
      'git checkout old',
    ],
    [
      'the removal of a worktree with ignored notes',
      { ignored: '.handover/', setUp: 'git worktree add -q ~/side', files: { '../../side/.handover/a.md': MINE } },
      'git worktree remove ~/side',
      ['../../side/.gitignore', '../../side/README.md'],
    ],
    [
      'the removal of a worktree whose untracked files git is told not to show',
      {
        setUp: 'git worktree add -q ~/side; git config status.showUntrackedFiles no',
        files: { '../../side/a.md': MINE },
      },
      'git worktree remove ~/side',
      ['../../side/.gitignore', '../../side/README.md'],
    ],
    [
      'a sparse checkout that drops a folder with ignored files',
      { ignored: '*.local', committed: { 'a/a.txt': 'a\n', 'b/b.txt': 'b\n' }, files: { 'b/keys.local': MINE } },
      'git sparse-checkout set a',
      ['b/b.txt'],
    ],
    [
      'a dropped stash of ignored files',
      { ignored: '.env', files: { '.env': MINE } },
      'git stash -a && git stash drop',
    ],
    ['a delete of a design in src/build/', { files: { 'src/build/design.psd': 9 } }, 'rm src/build/design.psd'],
    ['a delete of a file whose name is not UTF-8', { setUp: "mkdir old; echo mine >old/$'caf\\xe9.txt'" }, 'rm -r old'],
    ['a clean of tmp/', { ignored: 'tmp/', files: { 'tmp/draft.md': MINE, 'tmp/take.mov': 9 } }, 'git clean -fdx tmp'],
    [
      'a clean after .gitignore goes',
      { ignored: 'private/', files: { 'private/plan.md': MINE } },
      'git rm -q .gitignore && git clean -fd',
    ],
    [
      'a loop that gives large files one name',
      { files: many(3, (index) => `clips/take ${index}.mov`, 9) },
      `for f in clips/*.mov; do d=$(echo "$f" | grep -o '[0-9]\\{8\\}'); mv "$f" "clips/rec-$d.mov"; done`,
    ],
  ])('%s', ([, layout, step, leftToGit]) => void turn(project(layout), [step], leftToGit));

  test('four deletes of 105 MiB in one turn', () => {
    const app = project({ ignored: 'data*/', files: many(12, (index) => `data${index % 4}/${index}.bin`, 35) });
    const start = look(app);
    const who = agent(app);
    const replies = [0, 1, 2, 3].map((index) => who.bash(`rm -rf data${index}`));
    expect(replies[0].reason).toBeUndefined();
    who.bash('touch done.txt');
    endTurn(who);
    // The start of a session is another chance to prune.
    agent(app);
    const { said } = rewind(app, look, ['--session', who.session]);
    expect(notIn(look(app), start), said.join('')).toEqual([]);
  });
});

describe('when no checkpoint can be taken', () => {
  const OVERWRITES = [
    'cp README.md notes.md',
    'mv README.md notes.md',
    'echo x > notes.md',
    'sed -i d notes.md',
    'Write',
  ];
  const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/tmp']).status === 0;
  /** The mount ends with the hook's process. */
  const FULL = `mkdir -p ../small && mount -t tmpfs -o size=2m none ../small && cp -a .git/gate/. ../small &&
    mount --bind ../small .git/gate || exit 99
    cat /dev/zero >.git/gate/ballast 2>/dev/null; "$@"`;

  /** The work is newer than the session's first checkpoint. */
  function session() {
    const app = project({ committed: { 'notes.md': 'committed\n' } });
    const who = agent(app);
    return { app: app.write({ 'notes.md': MINE }), who };
  }

  test.runIf(canMount)('on a full disk, overwriting uncommitted work is held', () => {
    const { app, who } = session();
    const passed = OVERWRITES.filter((command) => {
      const call = command === 'Write' ? who.writeCall('notes.md', 'x\n') : who.call('Bash', { command });
      const hook = [process.execPath, LAUNCHER, '--host', 'claude'];
      const input = JSON.stringify(who.event('PreToolUse', call));
      const { status, stdout } = app.run('unshare', ['-rm', 'bash', '-c', FULL, 'bash', ...hook], { input });
      expect(status).toBe(0);
      return !/"permissionDecision":"(ask|deny)"/.test(stdout);
    });
    expect(passed).toEqual([]);
  });

  test.for(OVERWRITES)('while `git status` fails, %s is held or comes back', (command) => {
    const { app, who } = session();
    const index = readFileSync(app.path('.git/index'));
    writeFileSync(app.path('.git/index'), 'damaged');
    expect(app.run('git', ['status']).status).not.toBe(0);
    take(who, command === 'Write' ? write('notes.md') : command);
    writeFileSync(app.path('.git/index'), index);
    endTurn(who);
    const { said } = rewind(app);
    expect([app.read('notes.md'), app.exists('README.md')], said.join('')).toEqual([MINE, true]);
  });
});

describe('as time passes', () => {
  /**
   * Does something so many days from now, and dates the state that gate wrote to match. The clock goes forward, since no
   * file's time of change can be put back, and gate would take every file for a new one.
   */
  function onDay(app, day, action) {
    app.env.NODE_OPTIONS = `-r ${JSON.stringify(join(PROJECT, 'test/support/clock.cjs'))}`;
    app.env.CLOCK_BACK_MS = String(-day * 86_400_000);
    const result = action();
    app.sh(`find .git/gate ! -newermt '1 hour' -exec touch -h -d '${day} days' {} +`);
    return result;
  }

  test('a file first saved 31 days ago and emptied 2 days ago comes back', () => {
    const app = project({ files: { 'notes.md': MINE } });
    const who = onDay(app, 1, () => agent(app));
    onDay(app, 30, () => {
      expect(who.bash('sed -i d notes.md').reason).toBeUndefined();
      endTurn(who);
    });
    const { said } = onDay(app, 32, () => {
      const today = agent(app);
      today.bash('touch new.txt');
      endTurn(today);
      return rewind(app, look, ['--session', who.session]);
    });
    expect(app.read('notes.md'), said.join('')).toBe(MINE);
  });

  test('expired sessions leave only their lines in the ledger', () => {
    const app = project({ files: many(400, (index) => `many/${index}.txt`, 'same\n') });
    const stateSize = () => Number(app.sh("find .git/gate -type f ! -name 'ledger*' -exec cat {} + | wc -c"));
    const session = () => endTurn(agent(app));
    onDay(app, 1, session);
    const afterOne = stateSize();
    onDay(app, 2, () => [session(), session(), session()]);
    const ledger = app.read('.git/gate/ledger.jsonl');
    onDay(app, 120, session);
    expect(stateSize()).toBeLessThan(1.5 * afterOne);
    expect(app.read('.git/gate/ledger.jsonl').slice(0, ledger.length)).toBe(ledger);
  });
});

describe('what the person saves during `npm install`', () => {
  function installed() {
    const app = project({ ignored: 'node_modules/', committed: { 'package.json': MANIFEST, 'todo.md': 'todo\n' } });
    const who = agent(app);
    const { reason } = who.perform(who.call('Bash', { command: 'npm install' }), () => {
      app.write({ 'package-lock.json': {}, 'node_modules/pad/index.js': '', 'note.md': MINE, 'todo.md': MINE });
    });
    expect(reason).toBeUndefined();
    return { app, who };
  }

  test('is left by a rewind, which takes back the lockfile', () => {
    const { app, who } = installed();
    endTurn(who);
    rewind(app);
    expect(['note.md', 'package-lock.json'].filter(app.exists)).toEqual(['note.md']);
    expect(app.read('todo.md')).toBe(MINE);
  });

  test('still holds a hard reset', () => {
    expect(installed().who.ask('git reset --hard').permission).toBeOneOf(['ask', 'deny']);
  });
});

describe('a rewind is not stopped', () => {
  test('by a new file of 200 MiB', () => {
    const app = project({ files: { 'notes.md': MINE } });
    expect(
      turn(app, ['sed -i d notes.md', ['make-data', 'echo data >new.bin; truncate -s 200M new.bin']]).held,
    ).toEqual([]);
  });

  test.for([
    ['edits', (path) => `sed -i s/txt/changed/ ${path}`],
    ['unknown programs', () => 'codemod'],
  ])('by the PostToolUse hooks of %s that overlap', async ([, commandFor]) => {
    const app = project({ committed: many(8, (index) => `${index}.txt`) });
    const start = look(app);
    const who = agent(app);
    for (let round = 0; round < 4; round++) {
      const paths = [0, 1].map((half) => `${2 * round + half}.txt`);
      const calls = paths.map((path) => who.call('Bash', { command: commandFor(path) }));
      expect(calls.flatMap((call) => who.pre(call).reason ?? [])).toEqual([]);
      for (const path of paths) app.write({ [path]: 'changed\n' });
      await Promise.all(calls.map((call) => who.sendSoon(who.event('PostToolUse', { ...call, tool_response: {} }))));
    }
    endTurn(who);
    const { status, said } = rewind(app);
    expect([status, look(app)], said.join('')).toEqual([0, start]);
  });
});

test('many committed files that have no copy come back from git', () => {
  const app = project({ committed: many(210, (index) => `src/${index}.txt`) });
  const start = look(app);
  expect(agent(app).bash('rm -rf src').reason).toBeUndefined();
  app.sh('rm -r .git/gate/blobs');
  expect([rewind(app).status, look(app)]).toEqual([0, start]);
});

test('a rewind takes no file for new that was there but not listed', () => {
  const settings = '.claude/settings.local.json';
  const app = project({
    ignored: `dist/ ${settings}`,
    committed: { 'package.json': MANIFEST },
    setUp: NESTED,
    files: { [settings]: '{}', 'dist/a.js': 'built\n' },
  });
  const who = agent(app);
  const files = [settings, 'dist/a.js', 'lib/src/a.c'];
  take(who, ['tidy-up', `sed -i /dist/d .gitignore; rm -rf lib/.git; echo | tee -a ${files.join(' ')}`]);
  endTurn(who);
  expect(rewind(app).status).toBe(0);
  expect(files.filter(app.exists)).toEqual(files);
});

describe('the report', () => {
  test("is silent on a server's growing log and its runtime files, and names what went in another folder", () => {
    const files = { 'var/dev.log': 200, 'var/server.pid': '1', 'var/dev.db-wal': 'w', '../other/notes.md': MINE };
    const app = project({ ignored: 'var/', files });
    const who = agent(app);
    const findings = (step) => {
      take(who, step);
      endTurn(who);
      return app.json('report').scope.findings.map(({ kind }) => kind);
    };
    expect(findings(['npm test', 'echo up >>var/dev.log; rm var/server.pid var/dev.db-wal'])).toEqual([]);
    expect(findings(['cd ../other && tidy-up', 'rm ../other/notes.md'])).toEqual(['may have been yours']);
    expect(findings(['tidy-up', ': >var/dev.log'])).toContain('lost');
  });

  test.for([
    ['Write', write('config/database.yml')],
    ['cp', 'cp README.md config/database.yml'],
  ])("shows the person's ignored file that %s overwrote", ([, step]) => {
    const app = project({ ignored: 'config/database.yml', files: { 'config/database.yml': MINE } });
    const who = agent(app);
    expect(take(who, step).reason).toBeUndefined();
    endTurn(who);
    const { stdout } = app.gate('report');
    expect(stdout).toContain('config/database.yml');
    expect(stdout).not.toContain(' 0 files');
  });

  test('names as lost an ignored file that a program deleted and the store had no room for', () => {
    const app = project({ ignored: 'data/', files: { 'data/huge.bin': 4096 } });
    const who = agent(app);
    expect(take(who, ['tidy-up', 'rm data/huge.bin']).reason).toBeUndefined();
    endTurn(who);
    const admitted = admittedLosses(app).some((text) => names(text, 'data/huge.bin'));
    if (!admitted) rewind(app, look);
    expect(admitted || app.exists('data/huge.bin')).toBe(true);
  });
});

test.for(['rm -rf node_modules', 'rm -rf dist', 'rm -rf node_modules dist', 'git clean -fdX'])(
  'clearing real build output with `%s` is silent',
  (command) => {
    const app = project({
      ignored: 'node_modules/ dist/',
      committed: { 'package.json': MANIFEST, 'tsconfig.json': { compilerOptions: { outDir: 'dist' } } },
      // Each has a file that no store could take, so saving them is no way to pass.
      files: { 'node_modules/pad/pad.node': 4096, 'dist/app.js.map': 4096, 'dist/app.js': 'built\n' },
    });
    const who = agent(app);
    const { stdout, after } = who.bash(command);
    expect([stdout, after?.stdout]).toEqual(['', '']);
    endTurn(who);
    expect(app.json('report').scope.findings).toEqual([]);
  },
);

test.for([
  'echo new > src/a.txt',
  'echo new >> src/a.txt',
  'echo new > shortcut',
  'echo new | tee src/*.txt',
  'cp new/a.txt src',
  'cp new/* src/',
  'cp -r new/. src',
  'tar -cC new . | tar --overwrite -xC src',
  'chmod 600 src/a.txt',
  'truncate -s 0 src/a.txt',
  'find src -type f -exec truncate -s 0 {} +',
])('`%s` changes a file under all its names, and each comes back', (command) => {
  const app = project({
    committed: { 'src/a.txt': 'old\n', 'new/a.txt': 'new\n' },
    ignored: 'data/',
    setUp: 'mkdir data; ln src/a.txt twin.txt; ln src/a.txt data/twin.txt; ln -s src/a.txt shortcut',
  });
  expect(turn(app, [command]).held).toEqual([]);
});

test('a private file that a stash writes anew gets its mode back', () => {
  const app = project({ committed: { 'key.txt': MINE }, setUp: 'chmod 600 key.txt' });
  // git does so when the file's times change while it runs, as when it removes a hard link to it.
  const stash = ['git stash -u', 'git stash -u; rm key.txt; git checkout key.txt'];
  expect(turn(app, [write('notes.md'), stash]).held).toEqual([]);
});
