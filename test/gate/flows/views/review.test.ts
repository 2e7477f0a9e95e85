import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sessionDetail } from '../../../../gate/flows/views/session.ts';
import { openCopy } from '../../../../gate/flows/views/source.ts';
import { touchedBy } from '../../../../gate/flows/views/touched.ts';
import { undoWords } from '../../../../gate/flows/views/undo.ts';
import { hostRules } from '../../../../hooks/host-rules.ts';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';
import { sourceOf } from './support.ts';

const changesOf = (source, request = {}) => sessionDetail(source, 'latest', {}, { all: true, ...request }).changes;
const diffsOf = ({ files }) => Object.fromEntries(files.map(({ path, diff }) => [path, diff]));

test('each kind of change has a diff or a sentence, and a secret file only its name', () => {
  const app = repo({
    'run.sh': 'true\n',
    'old.txt': 'same\n',
    'dos.txt': 'a\r\nb\r\n',
    'ends.txt': 'a\n',
    link: 'text\n',
    'dash.txt': '-- a\n',
  });
  agent(app).bash(
    [
      "chmod +x run.sh; mv old.txt new.txt; sed -i s/a/c/ dos.txt; printf 'a\\r\\n' > ends.txt; ln -sf run.sh link",
      "printf '\\0\\1' > logo.bin; touch empty; echo PLACE=cellar > .env; echo '++ b' > dash.txt; seq 2500 > long.txt",
    ].join('; '),
  );
  const { 'long.txt': long, ...rest } = diffsOf(changesOf(sourceOf(app)));
  expect(rest).toEqual({
    '.env': ['The contents of a secret file are not shown.'],
    'dash.txt': ['@@ -1 +1 @@', '--- a', '+++ b'],
    'dos.txt': ['@@ -1,2 +1,2 @@', '-a', '+c', ' b'],
    empty: ['It is empty.'],
    'ends.txt': ['@@ -1 +1 @@', '-a', '+a\r'],
    link: ['@@ -1 +0,0 @@', '-text', 'It is a symlink.', '@@ -0,0 +1 @@', '+run.sh', '\\ No newline at end of file'],
    'logo.bin': ['It is binary, so its contents are not shown.'],
    'new.txt': ['Its contents are the same.'],
    'run.sh': ['It is now executable.'],
  });
  expect([long.length, long.at(-1)]).toEqual([2001, '501 more lines: gate diff shows them all.']);
});

test('an undo says what it takes back, and is offered only while there is something to take', () => {
  const app = repo({ 'a.txt': 'a\n', '[ab].txt': 'b\n' });
  const claude = agent(app);
  for (const command of ["echo 1 >> a.txt; echo 1 >> '[ab].txt'", 'echo 2 > two.txt', 'echo 3 >> two.txt']) {
    claude.bash(command);
    claude.stop();
  }
  const { files, undo } = changesOf(sourceOf(app));
  expect([undo, ...files.map((file) => file.undo)].map(({ label }) => label)).toEqual([
    'Takes back turns 1, 2, 3 in 3 files',
    'Takes back what turn 1 did to this file, and to a.txt, which its name matches',
    'Takes back what turn 1 did to this file',
    'Takes back what turns 2, 3 did to this file',
  ]);
  const second = changesOf(sourceOf(app), { turn: 2 });
  expect([...second.turns, ...second.files].map((one) => one.undo.label)).toEqual([
    'Takes back turn 1 in 2 files',
    'Takes back turn 2 in 1 file, except where later turns conflict (they changed 1)',
    'Takes back turn 3 in 1 file',
    'Takes back what turn 2 did to this file, unless a later turn conflicts',
  ]);
  expect(app.gate([...undoWords(files[2].undo).slice(1), '--yes']).status).toBe(0);
  const source = sourceOf(app);
  expect(changesOf(source).turns.map((turn) => [turn.rewound, turn.undo?.turn])).toEqual([
    [0, 1],
    [1, undefined],
    [1, undefined],
  ]);
  expect(changesOf(source, { turn: 3 }).files).toMatchObject([
    { rewound: true, undo: undefined, diff: expect.arrayContaining(['+3']) },
  ]);
  expect(Object.keys(diffsOf(changesOf(source)))).toEqual(['[ab].txt', 'a.txt']);
});

test("a session's map keeps a later turn's change to a file when an earlier turn is taken back", () => {
  const app = repo({ 'a.txt': `a\n${'\n'.repeat(9)}z\n` });
  const claude = agent(app);
  for (const command of ['sed -i s/a/b/ a.txt; touch b.txt', 'sed -i s/z/y/ a.txt']) {
    claude.bash(command);
    claude.stop();
  }
  expect(app.gate('rewind --turn 1 --yes').status).toBe(0);
  expect([...touchedBy(sourceOf(app), null, { session: 'latest' }).selected.touched.keys()]).toEqual(['a.txt']);
});

test('a copy shows the diffs and offers no undo, and damaged state is named', () => {
  const app = repo({ 'a.txt': 'a\n' });
  const claude = agent(app);
  claude.write('a.txt', 'b\n');
  cpSync(app.path('.git/gate'), join(app.base, 'saved'), { recursive: true });
  writeFileSync(app.path(`.git/gate/sessions/${claude.session}/session.json`), '{');
  expect(changesOf(sourceOf(app)).problem).toContain('session.json is damaged');
  rmSync(app.root, { recursive: true });
  const copied = changesOf(openCopy(join(app.base, 'saved'), hostRules));
  expect(diffsOf(copied)).toEqual({ 'a.txt': ['@@ -1 +1 @@', '-a', '+b'] });
  expect(JSON.stringify(copied)).not.toContain('undo');
});

test('a command that has not ended is named, since its changes are in no diff yet', () => {
  const app = repo();
  const claude = agent(app);
  const call = claude.call('Bash', { command: 'touch a.txt' });
  claude.pre(call);
  app.sh('touch a.txt');
  expect(changesOf(sourceOf(app))).toMatchObject({ files: [], notes: [expect.stringContaining('$ touch a.txt')] });
  claude.post(call);
  expect(changesOf(sourceOf(app))).toMatchObject({ files: [{ path: 'a.txt' }], notes: [] });
});
