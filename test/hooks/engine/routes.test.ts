import { once } from 'node:events';
import { readdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { enginesOf, InstalledAgent, pidOf, processesWith, until, withEngine } from '../../support/engine.ts';
import { FORBIDS } from '../../support/installed.ts';
import { repo } from '../../support/repo.ts';

const forbidden = (who) => who.event('PreToolUse', who.writeCall('vault/key.txt', 'x\n'));
const isDenied = (who) => who.send(forbidden(who)).permission === 'deny';
const whole = ({ status, stdout, stderr }) => ({ status, stdout, stderr });

describe.each(['claude', 'codex'])('%s', (host) => {
  test('both routes give the same reply, to the byte', async () => {
    const who = await withEngine(repo({ ...FORBIDS, 'a.ts': 'export const a = 1;\n' }), host);
    const events = [
      who.event('PreToolUse', who.writeCall('vault/ключ $(x) `y` %s \\n.txt', 'x\n')),
      who.event('PreToolUse', who.call('Bash', { command: 'git status' })),
      who.event('PreToolUse', who.call('Bash', { command: 'gate off' })),
      who.event('Unheard'),
      '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"gate off',
      '',
    ];
    const replies = (route) => events.map((event) => whole(who.by(route).send(event)));
    const [byEngine, byHook] = [replies('engine'), replies('hook')];
    expect(byEngine).toEqual(byHook);
    expect(byEngine.map(({ stdout }) => stdout.includes('"deny"')).slice(0, 4)).toEqual([true, false, true, false]);
  });
});

test("a call is handled in its own folder and environment, and not in an earlier one's", async () => {
  const app = repo(FORBIDS);
  const who = (await withEngine(app)).by('engine');
  const settings = join(app.base, 'elsewhere', 'settings.json');
  const turnsOff = () => who.pre(who.call('Write', { file_path: settings, content: '{"disableAllHooks":true}' }));
  const ordinary = turnsOff().reason;
  who.env.CLAUDE_CONFIG_DIR = join(app.base, 'elsewhere');
  expect(turnsOff().reason).toContain('disableAllHooks');
  delete who.env.CLAUDE_CONFIG_DIR;
  expect(turnsOff().reason).toBe(ordinary);
});

test('16 calls at once each get their own answer, and one approval lets one of them through', async () => {
  const app = repo(FORBIDS);
  const who = await withEngine(app, 'codex');
  const command = 'terraform destroy';
  app.gate(`approve ${who.ask(command).id} --yes`);
  const calls = Array.from({ length: 16 }, (_, n) =>
    n % 2 === 0 ? who.call('Bash', { command }) : who.writeCall(`vault/${n}.txt`, 'x\n'),
  );
  const replies = await Promise.all(calls.map((call) => who.sendSoon(who.event('PreToolUse', call))));
  expect(replies.filter(({ permission }) => permission !== 'deny')).toHaveLength(1);
  for (const [n, { reason }] of replies.entries()) if (n % 2 === 1) expect(reason).toContain(`vault/${n}.txt`);
  expect(enginesOf(app)).toHaveLength(1);
});

const curlOf = (app) =>
  Number(processesWith('--unix-socket').find((pid) => app.sh(`readlink /proc/${pid}/cwd || :`).startsWith(app.root)));

/** Has the agent's calls wait in git, past any deadline, until the file `go` is in the folder that this returns. */
function holdGit(app, who) {
  const git = app.sh('command -v git').trim();
  const tools = app.at(join(app.base, 'tools'));
  const wait = `until [ -e ${tools.root}/go ] || [ ! -d ${tools.root} ]; do sleep 0.05; done`;
  tools.write({ git: `#!/bin/sh\ntrap '' TERM\n: >${tools.root}/began\n${wait}\nexec ${git} "$@"\n` });
  tools.sh('chmod +x git');
  who.env.PATH = `${tools.root}:${app.env.PATH}`;
  return tools;
}

test("a slow call is left to finish, and another session's call does not wait for it", async () => {
  const app = repo(FORBIDS);
  const slow = (await withEngine(app)).by('engine');
  const tools = holdGit(app, slow);
  const waiting = slow.sendSoon(slow.event('PreToolUse', slow.call('Bash', { command: './program' })));
  await until(() => tools.exists('began'));
  const pid = pidOf(app);
  expect(isDenied(new InstalledAgent(app))).toBe(true);
  tools.write({ go: '' });
  expect([whole(await waiting), pidOf(app)]).toEqual([{ status: 0, stdout: '', stderr: '' }, pid]);
});

test('an answer that curl never reads is taken back, so its approval is not spent twice', async () => {
  const app = repo(FORBIDS);
  const who = await withEngine(app, 'codex');
  const call = who.call('Bash', { command: 'terraform destroy' });
  app.gate(`approve ${who.pre(call).id} --yes`);
  const other = new InstalledAgent(app, 'codex').by('engine');
  const tools = holdGit(app, who);
  const reply = who.sendSoon(who.event('PreToolUse', call));
  await until(() => tools.exists('began'));
  const curl = curlOf(app);
  process.kill(curl, 'SIGSTOP');
  tools.write({ go: '' });
  await until(() => isDenied(other));
  process.kill(curl, 'SIGKILL');
  expect(whole(await reply)).toEqual({ status: 0, stdout: '', stderr: '' });
  await until(() => pidOf(app));
});

test('an engine that is stuck in a call which nobody waits for any longer ends', async () => {
  const app = repo(FORBIDS);
  const who = (await withEngine(app)).by('engine');
  const tools = holdGit(app, who);
  const reply = who.sendSoon(who.event('PreToolUse', who.call('Bash', { command: './program' })));
  await until(() => tools.exists('began'));
  process.kill(curlOf(app), 'SIGKILL');
  await reply;
  expect(enginesOf(app)).toHaveLength(1);
  await expect.poll(() => enginesOf(app), { timeout: 30_000, interval: 500 }).toEqual([]);
});

test("a hold stands when the engine's folder cannot be read", () => {
  const app = repo(FORBIDS);
  app.gate('install --host codex');
  app.sh('mkdir -p .git/gate/engine/calls/0 && : >.git/gate/engine/starting');
  expect(isDenied(new InstalledAgent(app, 'codex'))).toBe(true);
});

test.each(['*.sock', 'calls'])('an engine that has lost its %s makes way for another', async (name) => {
  const app = repo(FORBIDS);
  const who = await withEngine(app);
  app.sh(`rm -r .git/gate/engine/${name}`);
  await expect.poll(() => enginesOf(app), { timeout: 10_000 }).toEqual([]);
  expect(isDenied(who)).toBe(true);
  await until(() => pidOf(app));
  expect(isDenied(who.by('engine'))).toBe(true);
});

test('an engine that has been stopped is replaced, and the hook answers', async () => {
  const app = repo(FORBIDS);
  const who = await withEngine(app);
  const stopped = pidOf(app);
  process.kill(stopped, 'SIGSTOP');
  expect(isDenied(who)).toBe(true);
  await until(() => pidOf(app));
  expect(enginesOf(app)).toEqual([String(pidOf(app))]);
  expect(pidOf(app)).not.toBe(stopped);
});

test("a stale socket, and another program's, get no say, and an engine takes their place", async () => {
  const app = repo(FORBIDS);
  const who = await withEngine(app);
  process.kill(pidOf(app), 'SIGKILL');
  await until(() => !pidOf(app));
  expect(isDenied(who)).toBe(true);
  await until(() => pidOf(app));

  app.gate('engine stop');
  const foreign = createServer((_, response) => response.end('{}')).listen(join(app.base, 'foreign'));
  onTestFinished(() => void foreign.close());
  await once(foreign, 'listening');
  symlinkSync(join(app.base, 'foreign'), app.path('.git/gate/engine/socket'));
  expect((await who.sendSoon(forbidden(who))).permission).toBe('deny');
  await until(() => pidOf(app));
  expect(isDenied(who.by('engine'))).toBe(true);
});

test("a long path, a proxy and the person's .curlrc make no difference", async () => {
  const app = repo(FORBIDS, { name: `${'long '.repeat(40)}it's` });
  const who = (await withEngine(app)).by('engine');
  app.at(app.env.HOME).write({ '.curlrc': 'include\noutput = /dev/null\n' });
  for (const name of ['http_proxy', 'ALL_PROXY']) who.env[name] = 'http://127.0.0.1:9';
  expect(isDenied(who)).toBe(true);
});

test('with no curl the hook answers, and starts no engine', () => {
  const app = repo(FORBIDS);
  app.gate('install --host claude');
  const tools = app.at(join(app.base, 'tools'));
  tools.sh(`ln -s "${process.execPath}" "$(command -v git)" .`);
  const who = new InstalledAgent(app);
  who.env.PATH = tools.root;
  expect([isDenied(who), app.exists('.git/gate/engine')]).toEqual([true, false]);
});

test('an event too large for the engine goes to the hook whole', async () => {
  const app = repo(FORBIDS);
  const who = await withEngine(app);
  const pid = pidOf(app);
  expect(who.write('big.txt', 'line\n'.repeat(2 ** 20)).permission).toBeUndefined();
  expect([app.ledger().at(-1).match, pidOf(app)]).toEqual(['exact', pid]);
});

test('a repository that is moved or copied gets an engine of its own, and the old one ends', async () => {
  const app = repo(FORBIDS);
  await withEngine(app);
  const moved = app.at(join(app.base, 'moved'));
  renameSync(app.root, moved.root);
  expect(isDenied(new InstalledAgent(moved))).toBe(true);
  await until(() => enginesOf(app).length === 0);
  await withEngine(moved);

  moved.sh('cp -al . ../copy');
  const copy = app.at(join(app.base, 'copy'));
  const pid = pidOf(moved);
  copy.gate('install --host claude');
  expect(isDenied((await withEngine(copy)).by('engine'))).toBe(true);
  expect([pidOf(moved), enginesOf(copy).length]).toEqual([pid, 1]);
});

test('it ends when its state folder goes', async () => {
  const app = repo(FORBIDS);
  await withEngine(app);
  expect(enginesOf(app)).toHaveLength(1);
  rmSync(app.path('.git/gate'), { recursive: true });
  await until(() => enginesOf(app).length === 0);
  expect(app.exists('.git/gate')).toBe(false);
});

test('only its owner can reach it, and a sender that leaves no ticket in the state folder is not heard', async () => {
  const app = repo(FORBIDS);
  const who = await withEngine(app);
  const modes = ['engine', 'engine/socket'].map((name) => statSync(app.path(`.git/gate/${name}`)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600]);
  const mounts = app.sh('head -1 /proc/self/mountinfo').trim();
  const offer = [`PATH=${app.env.PATH}`, '', mounts, app.root, '--host claude', JSON.stringify(forbidden(who))];
  const send = (ticket) =>
    app.run('curl', ['-sL', '--unix-socket', 'socket', '--data-binary', '@-', '-D', ticket, 'http://gate/1'], {
      cwd: app.path('.git/gate/engine'),
      input: offer.join('\0'),
    }).stdout;
  const records = app.ledger().length;
  expect([send(join(app.base, 'ticket')), app.ledger().length]).toEqual(['', records]);
  expect(send('calls/1')).toContain('"deny"');
  await until(() => readdirSync(app.path('.git/gate/engine/calls')).length === 0);
});
