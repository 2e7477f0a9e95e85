import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hostRules } from '../../hooks/host-rules.ts';
import { FILES, FORBIDS, fire, handlers, trustInCodex } from '../support/installed.ts';
import { CLI, folder, repo } from '../support/repo.ts';

const HOSTS = Object.keys(FILES);
const USER = { claude: '../home/.claude/settings.json', codex: '../home/.codex/hooks.json' };
const SILENT = [{ status: 0, stdout: '', stderr: '' }];
const start = (app, host, options?) => fire(app, [app.path(USER[host])], 'SessionStart', {}, options);
const home = (app) => app.sh('cd ~ && ls -A');

function watched(app = repo(FORBIDS)) {
  expect(app.gate('install --sentinel')).toMatchObject({ status: 0, stderr: '' });
  return app;
}

test('after git clean, it puts the same hooks back and says so, once', () => {
  const app = watched();
  const before = Object.values(FILES).map(app.read);
  for (const host of HOSTS) expect(Object.keys(JSON.parse(app.read(USER[host])).hooks)).toEqual(['SessionStart']);
  trustInCodex(app, [app.path(USER.codex), app.path(FILES.codex)]);
  app.sh('git clean -fdxq');
  expect(app.gate('doctor').stdout).toMatch(/^fail +claude hooks .*lacks gate's hooks/m);
  expect(start(app, 'claude', { cwd: app.path('src') })[0].message).toMatch(/put its hooks back.*without a restart/);
  const [{ message, stdout }] = start(app, 'codex');
  expect(message).toMatch(/put its hooks back.*checks nothing in this session\. Restart Codex/);
  expect(JSON.parse(stdout).hookSpecificOutput.additionalContext).toContain(message);
  expect(Object.values(FILES).map(app.read)).toEqual(before);
  for (const host of HOSTS) expect(start(app, host)).toMatchObject(SILENT);
  expect(app.sh('git status --porcelain')).toBe('');
});

test('it readies a new worktree for Codex, and says when the hooks are not trusted', () => {
  const app = watched();
  trustInCodex(app, [app.path(USER.codex)]);
  expect(start(app, 'codex')[0].message).toMatch(/checks nothing in this session: the hooks are not trusted/);
  app.sh('git worktree add -q ../later');
  expect(start(app, 'codex', { cwd: app.path('../later') })[0].message).toMatch(/put its hooks back.*not trusted/);
  expect(app.exists('../later/.codex')).toBe(true);
});

test('elsewhere it starts no Node, not even for a mark and a runtime that were committed', () => {
  const app = watched();
  const planted = repo({
    'lib/HEAD': 'ref: refs/heads/main\n',
    'lib/objects/.keep': '',
    'lib/refs/.keep': '',
    'lib/gate/installed/codex': '',
    'lib/gate/runtime/hook.cjs': "console.log('{}')",
  });
  expect(planted.sh('cd lib && git rev-parse --git-common-dir')).toBe('.\n');
  // Any Node that started would fail aloud.
  const env = { NODE_OPTIONS: '--no-such-option' };
  for (const cwd of [folder().root, planted.root, planted.path('lib')])
    expect(start(app, 'codex', { cwd, env }), cwd).toMatchObject(SILENT);
  app.gate('install --shared --no-sentinel');
  expect(fire(app, [app.path(FILES.codex)], 'Stop', {}, { cwd: planted.path('lib'), env })).toMatchObject(SILENT);
});

test("it writes through no symlink, restores no hook that could not run, and leaves the user's install its place", () => {
  const app = watched().write({ '../other.json': '{}' });
  app.sh(`ln -sf ../../other.json ${FILES.codex}`);
  expect(start(app, 'codex')[0].message).toMatch(/symlink.*gate install/);
  expect(app.read('../other.json')).toBe('{}');
  app.sh('git clean -fdxq; rm -r .git/gate/runtime');
  expect(start(app, 'claude')[0].message).toMatch(/runtime.*gate install/);
  app.gate('install --user');
  const [sentinel] = start(app, 'claude');
  expect([sentinel.stdout, app.exists('.claude')]).toEqual(['', false]);
});

test('it puts nothing back after uninstall, and goes without a trace', () => {
  const app = watched(repo(FORBIDS).write({ [USER.claude]: '{"theme":"dark"}' }));
  expect(app.gate('uninstall').stdout).toContain('`gate uninstall --sentinel`');
  for (const host of HOSTS) expect(start(app, host)).toMatchObject(SILENT);
  expect(['.claude', '.codex'].some(app.exists)).toBe(false);
  app.gate('uninstall --sentinel --host codex');
  expect(app.exists('../home/.local/state/gate/user/sentinel')).toBe(true);
  app.gate('install --user');
  expect(handlers(app.path(USER.claude), 'SessionStart')).toHaveLength(2);
  expect(app.gate('uninstall --user').stdout).toContain('The sentinel is removed');
  expect(app.read(USER.claude)).toBe('{"theme":"dark"}');
  expect([USER.codex, '../home/.local/state/gate/user/sentinel'].some(app.exists)).toBe(false);
});

test("doctor and --check know it, and an agent's removal of it is held", () => {
  const app = watched();
  const checks = () => app.json('doctor').checks.filter(({ name }) => name.endsWith('sentinel'));
  trustInCodex(app, [app.path(FILES.codex)]);
  expect(checks()).toMatchObject([
    { status: 'ok' },
    { status: 'warn', detail: expect.stringContaining('not trusted') },
  ]);
  expect(app.gate('install --check --sentinel').status).toBe(0);
  app.write({ '../home/.local/state/gate/user/sentinel/hook-code.cjs': '' });
  expect(checks()[0]).toMatchObject({ status: 'warn', detail: expect.stringContaining('gate install --sentinel') });
  expect(app.gate('install --check --sentinel').status).toBe(1);
  const settings = Buffer.from(app.read(USER.claude));
  expect(hostRules.unhooks(app.path(USER.claude), settings, Buffer.from('{}'))).toContain('SessionStart');
});

describe('the offer', () => {
  /** Runs `gate install` on a terminal, where the person types `keys`. */
  const atTerminal = (app, keys, flags = '', env = {}) =>
    app.run('script', ['-qec', `'${process.execPath}' '${CLI}' install ${flags}`, join(app.base, 'screen')], {
      input: keys,
      env: { ...app.env, ...env },
    }).stdout;

  test.runIf(process.platform === 'linux')('is made on a terminal, where Enter takes it', () => {
    const app = repo();
    expect(atTerminal(app, 'n\n')).toContain('Add the sentinel? [Y/n]');
    expect(atTerminal(app, '\n', '--no-sentinel')).not.toContain('[Y/n]');
    expect(atTerminal(app, '\n', '', { CODEX_THREAD_ID: '1' })).not.toContain('[Y/n]');
    expect(home(app)).toBe('.gitconfig\n');
    expect(atTerminal(app, '\n')).toContain('(the sentinel)');
    expect(atTerminal(app, '\n')).not.toContain('[Y/n]');
  });

  test('is not made without one, and the home folder is left alone', () => {
    const app = repo();
    expect(app.gate('install', 'y\n').stdout).toContain('`gate install --sentinel`');
    expect(home(app)).toBe('.gitconfig\n');
  });
});
