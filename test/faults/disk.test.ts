import { spawnSync } from 'node:child_process';
import { readFileSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agent } from '../support/agent.ts';
import { diskOf } from '../support/disk.ts';
import { CLI, repo } from '../support/repo.ts';
import { cli, hook, recordsOf, request } from './support.ts';

const FILES = {
  '.gitignore': '*.local\ndist/\n',
  'bounds.json': { forbidden_areas: ['vault/'] },
  'package.json': {},
  a: 'a\n',
  b: 'b\n',
};
const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/tmp']).status === 0;

/** Each is set up in a mount namespace that ends with the command. What is left on the small disk is copied back. */
const DISKS = {
  full: {
    says: /the disk is full.*Free some space/,
    script: `mkdir -p ../small && mount -t tmpfs -o size=2m none ../small && cp -a . ../small && root=$PWD &&
      mkdir -p ../real && mount --bind . ../real && mount --bind ../small . && cd "$root" || exit 99
      cat /dev/zero > .git/ballast 2>/dev/null; "$@"; status=$?
      rm .git/ballast; find ../real -mindepth 1 -delete; cp -a . ../real; exit $status`,
  },
  'read-only': {
    says: /read-only.*Make it writable/,
    script: 'mount --bind .git/gate .git/gate && mount -o remount,bind,ro .git/gate || exit 99; "$@"',
  },
};

function session() {
  const app = repo(FILES).write({ 'notes.local': 'mine\n', 'dist/out.js': 'built\n' });
  const who = agent(app);
  who.write('draft', "the agent's\n");
  const { id } = app.json('assess -', request({ a: 'A\n', b: 'B\n' }));
  return { app, who, id };
}

describe.skipIf(!canMount).each(Object.keys(DISKS))('on a disk that is really %s', (kind) => {
  const { says, script } = DISKS[kind];
  const run = (app, { args, input = '' }) =>
    app.run('unshare', ['-rm', 'bash', '-c', script, 'bash', process.execPath, ...args], { input });

  test('the hook says so, keeps the rules, and asks before destroying what it could not save', () => {
    const { app, who } = session();
    const calls = [
      [who.writeCall('a', 'A\n'), undefined],
      [who.writeCall('vault/key', 'x\n'), 'deny'],
      [who.call('Bash', { command: 'rm -r dist a' }), undefined],
      [who.call('Bash', { command: 'rm notes.local' }), 'ask'],
      [who.call('Bash', { command: 'git clean -fd' }), 'ask'],
    ];
    for (const [call, permission] of calls) {
      const reply = JSON.parse(run(app, hook(who.event('PreToolUse', call))).stdout);
      expect([reply.hookSpecificOutput?.permissionDecision, reply.systemMessage], JSON.stringify(call)).toEqual([
        permission,
        expect.stringMatching(says),
      ]);
    }
    const stop = run(app, hook(who.event('Stop')));
    expect([stop.status, JSON.parse(stop.stdout)]).toEqual([0, { systemMessage: expect.stringMatching(says) }]);
    expect(who.stop().message).toContain('1 file +1 -0');
  });

  test('commands that read work, those that write say why they cannot, and all work afterwards', () => {
    const { app, id } = session();
    const start = diskOf(app.root);
    for (const command of ['report', 'checkpoints', 'rewind --dry-run'])
      expect(run(app, cli(command)), command).toMatchObject({ status: 0, stderr: '' });
    // An agent's sandbox is read-only in the same way, and there apply works and the hook records it.
    for (const command of ['rewind --yes', 'off', 'install --host all', ...(kind === 'full' ? [`apply ${id}`] : [])])
      expect(run(app, cli(command)), command).toMatchObject({ status: 2, stderr: expect.stringMatching(says) });
    expect([diskOf(app.root), app.sh("find .git/gate -name '*.lock' -o -name '*.tmp'")]).toEqual([start, '']);
    expect([app.gate(`apply ${id}`).status, app.gate('rewind --yes').status]).toEqual([0, 0]);
    expect([app.read('a'), app.exists('draft')]).toEqual(['A\n', false]);
  });
});

test.each([
  ['whose owner has gone', (app) => app.run('true', []).pid, 0],
  ['whose pid is now another process', () => process.pid, -3600],
  ['that is empty', () => '', -60],
  ['from before the clock was put back', () => process.pid, 3600],
])('a lock %s is broken without a word', (_, owner, seconds) => {
  const { app, who, id } = session();
  const call = who.writeCall('c', 'c\n');
  who.pre(call);
  const locks = [
    'approvals.json',
    'approvals.json.lock.break',
    'index/writer',
    `calls/${who.session}.${call.tool_use_id}.json`,
  ];
  for (const name of locks) {
    const path = `.git/gate/${name.endsWith('.break') ? name : `${name}.lock`}`;
    app.write({ [path]: String(owner(app)) });
    utimesSync(app.path(path), Date.now() / 1000 + seconds, Date.now() / 1000 + seconds);
  }
  app.write({ c: 'c\n' });
  expect([who.post(call).stdout, app.gate(`apply ${id}`).stderr, app.gate('index').stderr]).toEqual(['', '', '']);
  expect(recordsOf(app, 'landed')).toHaveLength(3);
});

test('gate index names the lock that it waits for', () => {
  const app = repo(FILES).write({ '.git/gate/index/writer.lock': String(process.pid) });
  app.write({ '../said': '' });
  const wait = 'until grep -q writer.lock ../said; do sleep 0.05; done; rm .git/gate/index/writer.lock';
  app.sh(`node '${CLI}' index 2> ../said & timeout 60 sh -c '${wait}' || kill $!; wait $!`);
  expect(app.read('../said')).toMatch(/waiting for another process.*delete .*writer\.lock/);
});

test('a log that is torn, in the middle or at its end, loses only those lines', () => {
  const { app, who } = session();
  for (const log of ['ledger.jsonl', `sessions/${who.session}/checkpoints.jsonl`]) {
    const [first, ...rest] = readFileSync(app.path(`.git/gate/${log}`), 'utf8').split('\n');
    app.write({
      [`.git/gate/${log}`]: [first, `${first.slice(0, 40)}\0\0\0`, ...rest].join('\n') + first.slice(0, 70),
    });
  }
  const landed = recordsOf(app, 'landed').length;
  for (const command of ['log', 'sessions', 'scorecard', 'learn']) expect(app.gate(command).status, command).toBe(0);
  who.write('later', 'x\n');
  expect(who.stop().message).toContain('2 files +2 -0');
  expect(recordsOf(app, 'landed')).toHaveLength(landed + 1);
  expect(app.gate('doctor').stdout).toContain('2 damaged lines, which readers skip');
  expect(app.json('rewind --yes').files.map(({ path }) => path)).toEqual(['draft', 'later']);
});
