import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { withoutChange } from '../../../../gate/record/model/own-lines.ts';
import { agent } from '../../../support/agent.ts';
import { diskOf } from '../../../support/disk.ts';
import { CLI, folder, repo } from '../../../support/repo.ts';
import { applyInReverse, numbered, playTurn } from '../../../support/turns.ts';

const a = (replaced?) => numbered('a', 40, replaced);
const opaque = (who, command) =>
  who.perform(who.call('Bash', { command: 'some-tool' }), () => void who.repo.sh(command));
const changedLines = (patch) => patch.match(/^[+-](?![+-]{2} ).*/gm);
const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;

test('renames, modes, links, binary files and odd names are all in a patch that git takes back', () => {
  const app = repo({
    'old.txt': a(),
    'edited.txt': numbered('e', 40),
    'gone.txt': 'gone\n',
    'run.sh': 'true\n',
    'logo.bin': Buffer.concat([Buffer.of(0), randomBytes(300)]),
    'crlf.txt': 'one\r\ntwo\r\n',
    'latin.txt': Buffer.from('caf\xe9\n', 'latin1'),
    becomes: 'a link\n',
  });
  app.sh('git config --global diff.noprefix true; mkdir -p ~/.config/git; echo "* -diff" > ~/.config/git/attributes');
  const start = diskOf(app.root);
  opaque(
    agent(app),
    String.raw`mv old.txt new.txt; sed s/^e.7/x/ edited.txt > moved.txt; rm edited.txt gone.txt becomes; ln -s new.txt becomes
     chmod +x run.sh; printf more >> logo.bin; printf 'three' >> crlf.txt; printf '\351\n' >> latin.txt; : > empty
     echo 1 > 'with "quote" é.txt'; echo 2 > "$(printf 'raw\351\nname')"; echo 'diff --git a b' > patch.txt`,
  );
  const { files } = app.json('diff --stat');
  expect(files.map(({ change, path, from }) => [change, from, path].filter(Boolean).join(' '))).toEqual([
    'modified becomes',
    'modified crlf.txt',
    'created empty',
    'deleted gone.txt',
    'modified latin.txt',
    'modified logo.bin',
    'renamed edited.txt moved.txt',
    'renamed old.txt new.txt',
    'created patch.txt',
    'created raw\udce9\nname',
    'modified run.sh',
    'created with "quote" é.txt',
  ]);
  expect(app.json('diff --path run.sh').files[0].patch).toContain('old mode 100644\nnew mode 100755');
  expect(applyInReverse(app).status).toBe(0);
  expect(diskOf(app.root)).toEqual(start);
});

test("a file that both wrote shows only the agent's hunks, by session, turn and path", () => {
  const app = repo({ 'src/a.txt': a(), 'b.txt': 'b\n' }).write({ 'src/a.txt': a({ 1: 'BEFORE' }) });
  const who = agent(app);
  playTurn(who, 'one', () => who.bash('sed -i 2s/.*/ONE/ src/a.txt'));
  app.write({ 'src/a.txt': a({ 1: 'BEFORE', 2: 'ONE', 3: 'BETWEEN' }) });
  playTurn(who, 'two', () => who.bash('sed -i 20s/.*/TWO/ src/a.txt; echo more >> b.txt'));
  app.sh('sed -i 21s/.*/AFTER/ src/a.txt; echo mine > c.txt');

  expect(changedLines(app.gate('diff').stdout)).toEqual(['+more', '-a 2', '+ONE', '-a 20', '+TWO']);
  expect(changedLines(app.gate(`diff ${who.session.slice(0, 8)} --turn 1`).stdout)).toEqual(['-a 2', '+ONE']);
  expect(changedLines(app.at(app.path('src')).gate('diff --turn 2 --path .').stdout)).toEqual(['-a 20', '+TWO']);
  expect(app.gate('diff --stat').stdout).toBe(
    `modified  b.txt      +1 -0\nmodified  src/a.txt  +2 -2\n2 files +3 -2  session ${who.session.slice(0, 8)}\n`,
  );
  applyInReverse(app);
  expect(app.read('src/a.txt')).toBe(a({ 1: 'BEFORE', 3: 'BETWEEN', 21: 'AFTER' }));
});

test.each([
  ['rewrote the line', 'a x c', 'a y c', 'a z c', 'a z c'],
  ['put the line back', 'a x c', 'a y c', 'a x c', 'a x c'],
  ['put a deleted line back', 'a x c', 'a c', 'a x c', 'a x c'],
  ['added a line among the new ones', 'a c', 'a x y c', 'a x z y c', 'a z c'],
  ['changed one of the new lines', 'a b c', 'a x y c', 'a x z c', 'a b z c'],
  ['changed the line after a deleted one', 'a x c', 'a c', 'a z', 'a x z'],
  ['added a line before the changed one', 'a x', 'a y', 'a z y', 'a z x'],
])('what is left without the agent when the person %s', (_, ...versions) => {
  const [before, after, now, wanted] = versions.map((text) => Buffer.from(`${text.replaceAll(' ', '\n')}\n`));
  expect(withoutChange(now, after, before).toString()).toBe(wanted.toString());
});

test('secret files show by name only, and so do ignored ones and those outside until they are named', () => {
  const app = repo({ '.gitignore': '.env\n*.db\n', 'a.txt': 'a\n', 'server.pem': 'OLD-PRIVATE\n' });
  app.write({ '.env': 'KEY=OLD-PRIVATE\n', 'dev.db': 'rows\n' });
  const who = agent(app);
  opaque(who, 'echo KEY=NEW-PRIVATE > .env; echo more >> dev.db; mv server.pem notes.txt; echo b > a.txt');
  const { files, not_shown } = app.json('diff');
  expect([files.map(({ path }) => path), not_shown]).toEqual([
    ['a.txt'],
    [
      { path: '.env', change: 'modified', why: 'secret' },
      { path: 'dev.db', change: 'modified', why: 'ignored' },
      { path: 'notes.txt', from: 'server.pem', change: 'renamed', why: 'secret' },
    ],
  ]);
  for (const flags of ['', '--path .env', '--turn 1 --path notes.txt', '--json'])
    expect(app.gate(`diff ${flags}`.trim())).toMatchObject({
      status: 0,
      stdout: expect.not.stringContaining('PRIVATE'),
    });
  expect(changedLines(app.gate('diff --path dev.db').stdout)).toEqual(['+more']);
  expect([applyInReverse(app).status, app.read('a.txt')]).toEqual([0, 'a\n']);
});

test('a terminal gets colour and a pager, with tokens masked and escapes spelled out', () => {
  const app = repo({ 'a.txt': 'a\n' });
  opaque(agent(app), String.raw`printf 'token ${TOKEN}\n\033]0;title\007\n' > a.txt`);
  app.sh('git config core.pager "sed s/^/paged:/"');
  const shown = app.sh(
    `env -u NO_COLOR -u GIT_PAGER TERM=xterm script -qec '${process.execPath} ${CLI} diff' /dev/null`,
  );
  expect(shown).toContain('paged:\u001b[31m-a\u001b[0m');
  expect(shown).toContain(String.raw`+\x1b]0;title\x07`);
  expect(shown + app.gate('diff --json').stdout).not.toContain(TOKEN);
  expect([applyInReverse(app).status, app.read('a.txt')]).toEqual([0, 'a\n']);
});

test('committed work shows from another branch, and work that the person put back is only named', () => {
  const app = repo({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  const who = agent(app);
  who.bash('echo A > a.txt; echo B > b.txt');
  app.sh('git checkout -q b.txt');
  expect(app.json('diff')).toMatchObject({
    files: [{ path: 'a.txt' }],
    not_shown: [{ path: 'b.txt', why: 'replaced' }],
  });
  who.bash('git checkout -qb feat && git commit -qam work && git checkout -q main');
  expect(changedLines(app.gate('diff').stdout)).toEqual(['-a', '+A']);
});

test('it works outside git', () => {
  const app = folder({ 'a.txt': 'a\n', '.gate/config.json': {} });
  agent(app).write('a.txt', 'b\n');
  expect(changedLines(app.gate('diff').stdout)).toEqual(['-a', '+b']);
});

test('what cannot be shown gets its cause, and an exit status that is not 0', () => {
  const app = repo({ 'a.txt': 'a\n' }).write({ 'notes.txt': 'mine\n' });
  const fails = (flags, cause) => {
    const { status, stderr } = app.gate(`diff ${flags}`.trim());
    expect([status > 0, stderr], flags).toEqual([true, expect.stringContaining(cause)]);
  };
  fails('', 'no session has changed a file');
  const who = agent(app);
  opaque(who, 'echo b > a.txt; echo more >> notes.txt');
  fails('--turn 2', 'has no turn 2');
  fails('--path nope.txt', 'no change to nope.txt');
  fails('zzz', '"zzz"');
  app.sh('rm .git/gate/blobs/*');
  fails('', 'notes.txt, whose saved copies have been pruned');
  expect(changedLines(app.gate('diff --turn 1').stdout)).toEqual(['-a', '+b']);
  app.sh('rm .git/gate/sessions/*/checkpoints.jsonl');
  fails(who.session, 'have been pruned');
});

test('a command that was interrupted is in it, and one that is still running is named', () => {
  const app = repo({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  const who = agent(app);
  who.write('b.txt', 'B\n');
  const call = who.call('Bash', { command: 'codemod' });
  who.pre(call);
  app.write({ 'a.txt': 'half\n' });
  expect(app.json('diff')).toMatchObject({ files: [{ path: 'b.txt' }], running: ['codemod'] });
  who.log(call, { is_error: true, content: 'Exit code 130' });
  expect(app.json('diff')).toMatchObject({ files: [{ path: 'a.txt' }, { path: 'b.txt' }], running: [] });
});
