import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { diskOf, gitStateOf } from '../../../support/disk.ts';
import { CLI, folder, repo } from '../../../support/repo.ts';
import { TSCONFIG, trialOf } from './support.ts';

const version = (n) => `export const price = (${n % 2 ? 'a: number, b: number' : 'a: number'}) => a * ${n};\n`;
const stored = (app) =>
  app.exists('.git/gate/history.jsonl')
    ? app
        .read('.git/gate/history.jsonl')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
    : [];

/** Every odd commit breaks the caller, and every even one mends it. */
function project(commits, files = {}) {
  const user = "import { price } from './price';\nprice(1);\n";
  const app = repo({ 'tsconfig.json': TSCONFIG, 'src/price.ts': version(0), 'src/cart.ts': user, ...files });
  for (let n = 1; n <= commits; n++) app.commit({ 'src/price.ts': version(n) });
  return app;
}

test('the last commits are labelled in order, and nothing of the repository is touched or run', () => {
  const app = project(4, { '.gitattributes': '*.ts filter=spy\n' }).write({ 'src/cart.ts': 'uncommitted' });
  app.sh(`git config --global filter.spy.smudge 'touch ${app.path('filtered')}; cat'`);
  const before = [diskOf(app.root), gitStateOf(app)];
  const result = app.json('learn --history 3');
  expect(result.history).toMatchObject({ changes: 3, labelled: 3, broke: 1, left_out: [] });
  const rows = stored(app);
  expect(rows.map(({ broke, file }) => [broke, file.fit === 'broken'])).toEqual([
    [false, false],
    [true, true],
    [false, false],
  ]);
  expect([rows[0].at > rows[1].at, rows[1].at > rows[2].at]).toEqual([true, true]);
  expect([diskOf(app.root), gitStateOf(app)]).toEqual(before);
  expect(readdirSync(app.env.TMPDIR)).toEqual([]);
});

test('a change is learnt once, though it is read again or rebased', () => {
  const app = project(2);
  app.gate('learn --history 1');
  expect(app.json('learn --history 9').history).toMatchObject({ labelled: 1, known: 1 });
  app.sh('GIT_COMMITTER_NAME=Other git rebase -q --force-rebase HEAD~2');
  const again = app.json('learn --history 9');
  expect([again.history.labelled, again.history.known, trialOf(again).rows]).toEqual([0, 2, 2]);
});

test('Ctrl-C keeps the rows so far and leaves no copy, and the next run does the rest', async () => {
  const app = project(12);
  const child = spawn(process.execPath, [CLI, 'learn', '--history', '12'], {
    cwd: app.root,
    env: app.env,
    detached: true,
  });
  const ended = new Promise((done) => child.on('exit', (_, signal) => done(signal)));
  await expect.poll(() => stored(app).length, { timeout: 60_000, interval: 5 }).toBeGreaterThan(0);
  process.kill(-child.pid, 'SIGINT');
  expect(await ended).toBe('SIGINT');
  await expect.poll(() => readdirSync(app.env.TMPDIR), { timeout: 20_000 }).toEqual([]);
  const known = stored(app).length;
  expect(app.json('learn --history 12').history).toMatchObject({ known, labelled: 12 - known });
  expect(stored(app).filter(({ broke }) => broke)).toHaveLength(6);
});

test('a shallow clone is read as far as it goes, and a partial one leaves out what it lacks', () => {
  const app = project(3);
  app.sh('git config uploadpack.allowFilter true');
  const clone = (name, option) => {
    app.sh(`git clone -q ${option} file://${app.root} ../${name}`);
    return app.at(app.path(`../${name}`)).gate('learn --history 50').stdout;
  };
  expect(clone('shallow', '--depth 2')).toMatch(/Labelled 1 change, of which 1 broke.*git fetch --unshallow/s);
  expect(clone('partial', '--filter=blob:none')).toMatch(/Labelled 0 changes.*3 left out: .*partial clone/s);
});

test('an unknown outcome is left out, with the reason', () => {
  const app = project(1, { 'tsconfig.json': { extends: '@absent/tsconfig' } });
  const result = app.json('learn --history 5');
  expect(result.history.left_out).toEqual([{ changes: 1, reason: expect.stringContaining('tsconfig') }]);
  expect(trialOf(result).rows).toBe(0);
});

test('no TypeScript, no commits and a bad count are each said plainly', () => {
  const python = repo({ 'a.py': 'a = 1\n' }).commit({ 'a.py': 'a = 2\n' });
  expect(python.gate('learn --history 5')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('No TypeScript source'),
  });
  expect(python.gate('learn --history 1e3')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not a count'),
  });
  const empty = folder();
  for (const step of ['true', 'git init -q']) {
    empty.sh(step);
    expect(empty.gate('learn --history 5')).toMatchObject({ status: 2, stderr: expect.stringContaining('no commits') });
  }
});
