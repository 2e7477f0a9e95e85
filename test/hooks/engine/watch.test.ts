import { linkSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as turn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { askGit, wholeStatus } from '../../../gate/base/repo/git/whole-status.ts';
import { useWatches } from '../../../gate/base/watch.ts';
import { watchTree } from '../../../hooks/engine/tree-watch.ts';
import { seeded } from '../../support/disk.ts';
import { until, withEngine } from '../../support/engine.ts';
import { repo } from '../../support/repo.ts';

const SEEDS = Number(process.env.GATE_SEEDS ?? 2);
if (SEEDS > 2) vi.setConfig({ testTimeout: 0 });

const NAMES = ['a', 'b.log', 'src/c', 'src/deep/d', 'out/e', 'src/out', 'new', 'new/f', 'é *.txt', 'sub/g'];
const STEPS = [
  ...Array(4).fill((one) => `echo $RANDOM >"${one}"`),
  (one) => `mkdir -p "$(dirname "${one}")" && echo x >"${one}"`,
  (one) => `rm -f "${one}"`,
  (one) => `rm -rf "${one.split('/')[0]}"`,
  (one, other) => `mv "${one}" "${other}"`,
  (one, other) => `mv "${one.split('/')[0]}" "${other.split('/')[0]}"`,
  (one, other) => `ln -s "${one}" "${other}"`,
  (one) => `sed -i s/^/x/ "${one}"`,
  (one) => `chmod +x "${one}"`,
  (one) => `mkfifo -- "${one}.pipe"`,
  (one) => `git add -f "${one}"`,
  (one) => `git rm -q --cached "${one}"`,
  () => 'git commit -qam more',
  (one) => `echo "${one}" >>.gitignore`,
  (one) => `echo "${one}" >.git/info/exclude`,
  (one) => `echo "${one}" >~/ignored`,
  () => 'echo "*.log" >.gitignore',
  () => 'git init -q sub',
  () => 'rm -rf sub/.git',
  () => "touch $'bad\\xff'",
];

/** As the engine does before a call. */
async function statusNow(root) {
  await turn();
  await turn();
  return wholeStatus(root);
}

async function watched(app) {
  for (const [name, value] of Object.entries(app.env)) vi.stubEnv(name, value);
  useWatches(watchTree);
  onTestFinished(() => void vi.unstubAllEnvs());
  const watch = watchTree(app.root);
  onTestFinished(() => watch.close());
  const isReady = () => watch.changedSince(watch.mark()) !== null;
  await statusNow(app.root);
  await until(isReady);
  await statusNow(app.root);
  return watch;
}

test.each(Array.from({ length: SEEDS }, (_, n) => n + 1))(
  "the kept status is git's own, with seed %i",
  async (seed) => {
    const app = repo({ '.gitignore': '*.log\nout/\n', a: 'a\n', 'src/c': 'c\n', 'src/deep/d': 'd\n' });
    app.sh('git config core.excludesFile ~/ignored');
    const watch = await watched(app);
    const since = vi.spyOn(watch, 'changedSince');
    const { next } = seeded(seed);
    const pick = (items) => items[Math.floor(next() * items.length)];
    const done = [];
    while (done.length < 60) {
      done.push(pick(STEPS)(pick(NAMES), pick(NAMES)));
      app.run('bash', ['-c', done.at(-1)]);
      if (next() < 0.8) expect(await statusNow(app.root), done.join('\n')).toEqual(askGit(app.root, []));
    }
    expect(since.mock.results.filter(({ value }) => value?.length > 0).length).toBeGreaterThan(3);
  },
);

test('a file that is made after more events than the kernel keeps is seen', async () => {
  const app = repo({ a: '', b: '' });
  await watched(app);
  const queued = Number(app.sh('cat /proc/sys/fs/inotify/max_queued_events'));
  for (let n = 0; n <= queued / 2; n++)
    for (const name of ['a', 'b']) writeFileSync(app.path(name), 'x', { flag: 'r+' });
  app.write({ late: '' });
  expect((await statusNow(app.root)).dirty.map(({ path }) => path)).toEqual(['a', 'b', 'late']);
});

const untracked = async (root) => (await statusNow(root)).dirty.map(({ path }) => path);

test.each(['LITERAL', 'GLOB', 'NOGLOB', 'ICASE'])('a new file is seen with GIT_%s_PATHSPECS set', async (kind) => {
  const app = repo().write({ 'NEW*': '', newer: '' });
  app.env[`GIT_${kind}_PATHSPECS`] = '1';
  await watched(app);
  app.write({ 'new*': '' });
  expect(await untracked(app.root)).toEqual(['NEW*', 'new*', 'newer']);
});

test.each([
  ['included', (app) => app.sh('git config include.path ../../config')],
  ['included from the home folder', (app) => app.sh("git config --global 'includeIf.gitdir:/.path' '~/../config'")],
  ['global', (app) => Object.assign(app.env, { GIT_CONFIG_GLOBAL: join(app.base, 'config') })],
])("a file is seen once git's %s config no longer ignores it", async (_, use) => {
  const app = repo().write({ notes: '', '../ignored': 'notes\n' });
  app.write({ '../config': `[core]\nexcludesFile = ${join(app.base, 'ignored')}\n` });
  use(app);
  await watched(app);
  expect(await untracked(app.root)).toEqual([]);
  app.write({ '../config': '' });
  expect(await untracked(app.root)).toEqual(['notes']);
});

test('from a folder whose .git is no repository, a new file is seen anywhere in the worktree', async () => {
  const app = repo({ 'sub/a': '' });
  app.sh('mkdir sub/.git');
  await watched(app);
  for (const _ of [1, 2, 3]) await statusNow(app.path('sub'));
  app.write({ new: '' });
  expect(await untracked(app.path('sub'))).toEqual(['new']);
});

test("a new file is seen though the end of another worktree's watches has filled the kernel's queue", async () => {
  const [app, large] = [repo(), repo({}, { under: '/dev/shm' })];
  const queued = Number(app.sh('cat /proc/sys/fs/inotify/max_queued_events'));
  for (let n = 0; n < queued; n++) mkdirSync(large.path(`out/${n}`), { recursive: true });
  await watched(large);
  await watched(app);
  large.write({ '.gitignore': 'out/\n' });
  await statusNow(large.root);
  app.write({ new: '' });
  expect(await untracked(app.root)).toEqual(['new']);
});

test('a save just before a call is kept, also one that makes no event', async () => {
  const app = repo({ 'notes.txt': 'old\n', 'src/a.txt': 'a\n' });
  const who = (await withEngine(app)).by('engine');
  for (const _ of [1, 2, 3]) who.bash('node -e 0');
  who.stop();
  linkSync(app.path('notes.txt'), join(app.base, 'link'));
  writeFileSync(join(app.base, 'link'), 'mine\n');
  app.write({
    'src/new.txt': 'new\n',
    '../wipe.js': "for (const f of process.argv.slice(2)) require('fs').writeFileSync(f, '')",
  });
  who.bash('node ../wipe.js notes.txt src/new.txt');
  expect(app.read('notes.txt')).toBe('');
  app.gate('rewind --yes');
  expect([app.read('notes.txt'), app.read('src/new.txt')]).toEqual(['mine\n', 'new\n']);
});

test('in a large repository, a use that was saved just before a signature changes is found', async () => {
  const filler = Array.from({ length: 520 }, (_, n) => [`src/m${n}.ts`, `export const m${n} = ${n};\n`]);
  const app = repo({ ...Object.fromEntries(filler), 'lib/f.ts': 'export function f() {}\n' });
  const who = (await withEngine(app)).by('engine');
  const user = "import { f } from '../lib/f';\nf();\n";
  for (const path of ['src/m1.ts', 'src/m2.ts', 'src/new.ts', 'fresh/g.ts', 'src/m3.ts']) {
    who.bash('node -e 0');
    app.write({ [path]: user }).sh('touch .git/index');
    const call = who.writeCall('lib/f.ts', `export function f(${path.replace(/\W/g, '')}: number) {}\n`);
    expect(who.pre(call).stdout).toContain(`${path}:2`);
    who.send(who.event('PostToolUseFailure', { ...call, error: 'no' }));
  }
});
