import { expect, onTestFinished, test } from 'vitest';
import { runningEngine, startEngine, stopEngine } from '../../hooks/engine/control.ts';
import { enginesOf, InstalledAgent, pidOf, until, withEngine } from '../support/engine.ts';
import { FILES, FORBIDS, fire, forbiddenWrite, trustInCodex } from '../support/installed.ts';
import { repo } from '../support/repo.ts';

const engineCheck = (app) => app.json('doctor').checks.find(({ name }) => name === 'claude engine');
const USER_FOLDER = '../home/.local/state/gate/user';
const isDenied = (who) => who.write('vault/key.txt', 'x\n').permission === 'deny';

test('gate engine shows and stops it, and so do an upgrade and an uninstall', async () => {
  const app = repo(FORBIDS);
  expect(app.gate('engine').stdout).toContain('not installed');
  for (const command of ['engine stop', 'install --host claude', 'uninstall']) {
    const who = await withEngine(app);
    expect(app.json('engine status').engines).toEqual([{ level: 'clone', pid: pidOf(app), not_used: null }]);
    const settings = app.read(FILES.claude);
    app.gate(command);
    expect(enginesOf(app), command).toEqual([]);
    if (command !== 'uninstall') continue;
    // A session that is still open goes on running the command.
    app.write({ [FILES.claude]: settings });
    expect([isDenied(who), app.exists('.git/gate/engine/starting'), pidOf(app)]).toEqual([true, false, null]);
  }
});

test('an engine whose code has been replaced answers nothing more', async () => {
  const app = repo(FORBIDS);
  const who = await withEngine(app);
  expect(isDenied(who.by('engine'))).toBe(true);
  app.sh('cd .git/gate/runtime && cp hook-code.cjs new && mv new hook-code.cjs');
  expect(who.ask('ls').stderr).toContain('the engine did not answer');
  await until(() => enginesOf(app).length === 0);
});

test('--no-engine lasts until --engine, and leaves the command as it is', () => {
  const app = repo(FORBIDS);
  app.gate('install --host claude');
  const settings = app.read(FILES.claude);
  expect(app.gate('install --host claude --no-engine --check').status).toBe(1);
  for (const flags of [' --no-engine', '']) {
    app.gate(`install --host claude${flags}`);
    expect([isDenied(new InstalledAgent(app)), app.exists('.git/gate/engine')]).toEqual([true, false]);
  }
  expect([app.read(FILES.claude), engineCheck(app).detail]).toEqual([
    settings,
    expect.stringContaining('switched off'),
  ]);
  app.gate('install --host claude --engine');
  expect(engineCheck(app).detail).toBe('the engine denied the canary too');
});

test('doctor tries both routes, and leaves no engine of its own', async () => {
  const app = repo(FORBIDS);
  app.gate('install --host claude');
  expect([engineCheck(app).status, enginesOf(app)]).toEqual(['ok', []]);
  await withEngine(app);
  app.sh("sed -i 's/--unix-socket socket/--unix-socket other/' .git/gate/runtime/hook.sh");
  expect(engineCheck(app)).toMatchObject({ status: 'warn', detail: expect.stringContaining('calls are slower') });
  app.write({ '.git/gate/runtime/hook.cjs': '' });
  expect(app.json('doctor').checks.find(({ name }) => name === 'claude canary').status).toBe('fail');
});

test('after an upgrade that changes the command, install ends by asking for trust, and doctor fails until it is given', () => {
  const app = repo(FORBIDS);
  app.gate('install --host codex');
  app.sh(`sed -i 's/set -- [^;]*; [^;]*; exec/exec/' ${FILES.codex}`);
  trustInCodex(app, [app.path(FILES.codex)]);
  const lastLine = () => app.gate('install --host codex').stdout.trim().split('\n').at(-1);
  expect(lastLine()).toMatch(/^One step is left: .*Hooks need review/);
  expect(app.gate('doctor').status).toBe(1);
  trustInCodex(app, [app.path(FILES.codex)]);
  expect([lastLine().startsWith('Restart'), app.gate('doctor').status]).toEqual([true, 0]);
});

test.each(['uninstall', 'install --host claude --no-engine'])(
  'an engine that is still starting during `gate %s` ends',
  async (command) => {
    const app = repo(FORBIDS);
    app.gate('install --host claude');
    startEngine(app.path('.git/gate'));
    await until(() => enginesOf(app).length > 0);
    const pid = Number(enginesOf(app)[0]);
    process.kill(pid, 'SIGSTOP');
    onTestFinished(() => void stopEngine(app.path('.git/gate')));
    app.gate(command);
    if (enginesOf(app).length > 0) process.kill(pid, 'SIGCONT');
    await expect.poll(() => enginesOf(app), { timeout: 10_000 }).toEqual([]);
  },
);

test.each([
  ['--shared', 'a linked worktree', '.git/gate', FILES.codex],
  ['--user', 'a linked worktree', USER_FOLDER, `../home/${FILES.codex}`],
  ['--user', 'a folder without git', USER_FOLDER, `../home/${FILES.codex}`],
])('the engine of `gate install %s` answers in %s as the hook does', async (flag, kind, folder, settings) => {
  const app = repo(FORBIDS);
  app.gate(`install --host codex ${flag}`);
  onTestFinished(() => void stopEngine(app.path(folder)));
  const where = app.at(app.path('../other'));
  if (kind === 'a linked worktree') app.commit().sh('git worktree add -q ../other');
  else where.write(FORBIDS);
  const reply = (route) =>
    fire(where, [app.path(settings)], 'PreToolUse', forbiddenWrite(where, 'codex'), { env: { GATE_ROUTE: route } });
  expect(reply('')).toMatchObject([{ permission: 'deny' }]);
  await until(() => runningEngine(app.path(folder)));
  expect(reply('engine')).toEqual(reply('hook'));
});
