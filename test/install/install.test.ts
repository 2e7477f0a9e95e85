import { chmodSync, cpSync, lstatSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { levelOf } from '../../hooks/registrations.ts';
import { FILES, FORBIDS, fire, forbiddenWrite, handlers, trustInCodex } from '../support/installed.ts';
import { folder, HOOK, PROJECT, repo } from '../support/repo.ts';

const HOSTS = Object.keys(FILES);
const other = (name) => ({ matcher: 'Bash', hooks: [{ type: 'command', command: name }] });
const commands = (app, host, event) => handlers(app.path(FILES[host]), event).map(({ command }) => command);
const failures = (app) => app.json('doctor').checks.filter(({ status }) => status === 'fail');

function installed(app = repo(FORBIDS)) {
  expect(app.gate('install')).toMatchObject({ status: 0 });
  return app;
}

/** `app` holds the settings, and the agent works in `where`. */
function expectDenies(app, where = app, cwd = where.root) {
  for (const host of HOSTS) {
    const replies = fire(where, [app.path(FILES[host])], 'PreToolUse', forbiddenWrite(where, host), { cwd });
    expect(replies).toMatchObject([{ permission: 'deny', stdout: expect.stringContaining('vault') }]);
  }
}

/** Puts the built package into node_modules, as npm would, and returns a way to run its CLI. */
function asDependency(app, version = '0.1.0') {
  // Other tests are replacing the code caches there meanwhile.
  const filter = (path) => !/\.cache(\.\d+\.tmp)?$/.test(path);
  cpSync(join(PROJECT, 'dist'), app.path('node_modules/gate-hook/dist'), { recursive: true, filter });
  app.write({ 'node_modules/gate-hook/package.json': { name: 'gate-hook', version } });
  return (...args) => app.run(process.execPath, ['node_modules/gate-hook/dist/cli.cjs', ...args]);
}

describe('the settings', () => {
  test("keep others' hooks in their order, and a second install changes no byte", () => {
    const hooks = { Stop: [other('z')], PreToolUse: [other('b'), other('a')] };
    const app = installed(repo().write({ [FILES.claude]: { model: 'x', hooks, env: {} }, [FILES.codex]: { hooks } }));
    expect(Object.keys(JSON.parse(app.read(FILES.claude)))).toEqual(['model', 'hooks', 'env']);
    for (const host of HOSTS) {
      const settings = JSON.parse(app.read(FILES[host]));
      settings.hooks.PreToolUse.push(other('later'));
      app.write({ [FILES[host]]: settings });
    }
    const snapshot = () => [...Object.values(FILES), '.git/info/exclude'].map(app.read);
    const before = snapshot();
    expect(app.json('install').settings.map(({ changed }) => changed)).toEqual([false, false]);
    expect(snapshot()).toEqual(before);
    for (const host of HOSTS)
      expect(commands(app, host, 'PreToolUse')).toEqual(['b', 'a', expect.stringContaining(`--host ${host}`), 'later']);
  });

  test("block on failure only before a call, avoid npx, and stay out of git status and Codex's trust", () => {
    const app = repo();
    app.at(app.env.CODEX_HOME).write({ 'config.toml': 'model = "x"\n' });
    expect(app.gate('install').stdout).toMatch(/Codex runs these hooks only once you trust them/);
    const failurePolicy = (host) =>
      Object.entries(JSON.parse(app.read(FILES[host])).hooks).map(
        ([event, [group]]) => `${event} ${group.hooks[0].onFailure ?? '-'}`,
      );
    expect(failurePolicy('claude')).toEqual([
      'PreToolUse block',
      'PostToolUse -',
      'PostToolUseFailure -',
      'PreSkillShellCommand block',
      'SessionStart -',
      'Stop -',
    ]);
    expect(failurePolicy('codex')).toEqual(['PreToolUse block', 'PostToolUse -', 'SessionStart -', 'Stop -']);
    expect(app.read(FILES.claude) + app.read(FILES.codex)).not.toMatch(/npx|node_modules/);
    expect(app.sh('git status --porcelain')).toBe('');
    expect(app.sh('ls -A "$CODEX_HOME"; cat "$CODEX_HOME/config.toml"')).toBe('config.toml\nmodel = "x"\n');
  });

  test.each([
    [
      'tabs, CRLF and no last newline',
      '{\r\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "z"}]}]}\r\n}',
    ],
    ['a byte-order mark', '\ufeff{ }\n'],
    ['an empty list', '{"hooks":{"PreToolUse":[]}}'],
    ['nothing', ''],
  ])('with %s come back byte for byte', (_, text) => {
    const app = repo().write({ [FILES.claude]: text, [FILES.codex]: text, '.git/info/exclude': '*.log' });
    expect(installed(installed(app)).gate('uninstall').status).toBe(0);
    expect([...Object.values(FILES), '.git/info/exclude'].map(app.read)).toEqual([text, text, '*.log']);
  });

  test('that gate made are removed, and uninstall names what it keeps', () => {
    const app = installed();
    expect(app.gate('uninstall').stdout).toContain(app.path('.git/gate'));
    expect(['.claude', '.codex', '.git/gate'].map(app.exists)).toEqual([false, false, true]);
    expect(app.json('uninstall --purge').kept).toBe(null);
    expect(app.exists('.git/gate')).toBe(false);
  });

  test("keep what was added since, even inside gate's group, and the other host", () => {
    const app = installed();
    const settings = { ...JSON.parse(app.read(FILES.claude)), permissions: { allow: ['Bash(ls)'] } };
    const mine = { type: 'command', command: 'node tools/delegate/hook.cjs --host claude' };
    settings.hooks.Stop[0].hooks.push(mine);
    app.write({ [FILES.claude]: settings }).gate('uninstall --host claude');
    expect(JSON.parse(app.read(FILES.claude))).toEqual({
      hooks: { Stop: [{ hooks: [mine] }] },
      permissions: settings.permissions,
    });
    expect(commands(app, 'codex', 'Stop')).toHaveLength(1);
  });

  test('stay a symlink, and keep their file mode', () => {
    const app = repo().write({ '../dotfiles/claude.json': '{}' });
    chmodSync(app.path('../dotfiles/claude.json'), 0o600);
    app.sh(`mkdir .claude && ln -s ../../dotfiles/claude.json ${FILES.claude}`);
    const path = installed(app).path(FILES.claude);
    expect([lstatSync(path).isSymbolicLink(), statSync(path).mode & 0o777]).toEqual([true, 0o600]);
    expect(commands(app, 'claude', 'Stop')).toHaveLength(1);
  });

  test.each([
    ['{\n"hooks": {\n', /\.codex\/hooks\.json is not valid JSON.*line 3/],
    ['{ // mine\n}', /not valid JSON.*line 1/],
    ['[]', /is not a JSON object/],
    ['{"hooks":{"Stop":{}}}', /"hooks\.Stop" in \.codex\/hooks\.json is not an array/],
    ['{"version":1}', /top-level key "version"/],
  ])('that are broken (%j) are named, and nothing is written', (text, message) => {
    const app = repo().write({ [FILES.codex]: text });
    expect(app.gate('install')).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect([app.read(FILES.codex), app.exists('.claude'), app.exists('.git/gate/runtime')]).toEqual([
      text,
      false,
      false,
    ]);
  });

  test('that git tracks are pointed out', () => {
    expect(repo({ [FILES.codex]: '{}' }).gate('install').stdout).toMatch(/\.codex\/hooks\.json is tracked/);
  });

  test('are only compared by --check', () => {
    const app = repo();
    expect(app.gate('install --check').status).toBe(1);
    expect(['.claude', '.codex', '.git/gate'].some(app.exists)).toBe(false);
    expect(installed(app).gate('install --check').status).toBe(0);
    expect(app.gate('install --check --mode strict').status).toBe(1);
  });

  test.each([
    ['npx gate hook --host codex', 'clone'],
    ['node node_modules/gate-hook/dist/hook.cjs --host claude', 'clone'],
    ['node "C:/app/.git/gate/runtime/hook.cjs" --host codex', 'clone'],
    ['node tools/quality-gate/hook.cjs --host claude', null],
    ['investigate hook --host claude', null],
  ])('%s is at level %s', (command, level) => expect(levelOf({ command })).toBe(level));
});

describe('the installed command denies', () => {
  test('from a subfolder, with no package.json, and lets an ordinary write through', () => {
    const app = installed();
    expectDenies(app, app, app.path('src'));
    const replies = fire(app, [app.path(FILES.claude)], 'PreToolUse', forbiddenWrite(app, 'claude', 'src/b.txt'));
    expect(replies).toMatchObject([{ status: 0, stdout: '' }]);
  });

  test('in a linked worktree, wherever it was installed from', () => {
    const app = repo(FORBIDS);
    app.sh('git worktree add -q ../linked');
    const linked = installed(app.at(join(app.base, 'linked')));
    expectDenies(app, linked);
    expect([linked.exists('.codex'), linked.sh('git status --porcelain')]).toEqual([true, '']);
    app.sh('git worktree add -q ../later');
    expect(app.gate('doctor').stdout).toMatch(/warn +codex worktree.*later\/\.codex/);
  });

  test('under a path with spaces, quotes and shell syntax', () => {
    const app = installed(repo(FORBIDS, { name: `it's "my" $(echo) \`app\` é; x` }));
    expectDenies(app);
    expect(app.gate('doctor').status).toBe(0);
  });

  test('after the repository is moved', () => {
    const app = installed();
    renameSync(app.root, join(app.base, 'moved here'));
    const moved = app.at(join(app.base, 'moved here'));
    expectDenies(moved, moved, moved.path('src'));
    expect(commands(installed(moved), 'codex', 'Stop')).toEqual([expect.stringContaining('moved here')]);
  });

  test('after node_modules is deleted and git clean has run', () => {
    const app = repo(FORBIDS);
    expect(asDependency(app)('install').status).toBe(0);
    app.sh('git clean -fdq');
    expect(app.exists('node_modules')).toBe(false);
    expectDenies(app);
  });

  test('outside git', () => {
    const app = installed(folder(FORBIDS));
    expectDenies(app, app, app.path('src'));
  });

  test('with no commits', () => {
    const app = folder(FORBIDS);
    app.sh('git init -q');
    expectDenies(installed(app));
  });
});

test('an upgrade is announced at SessionStart, replaces the runtime and leaves the command as it was', () => {
  const app = repo(FORBIDS);
  asDependency(app)('install');
  const before = Object.values(FILES).map(app.read);
  const start = () => fire(app, [app.path(FILES.claude)], 'SessionStart')[0].message;
  expect(start()).toBeUndefined();
  const gate = asDependency(app, '99.0.0');
  const hook = 'node_modules/gate-hook/dist/hook.cjs';
  app.write({ [hook]: app.read(hook).replace('MIT.', 'MIT. Newer.') });
  expect(start()).toMatch(/older than the installed package \(99\.0\.0\).*gate install/);
  expect(gate('install', '--check').status).toBe(1);
  gate('install');
  expect(app.read('.git/gate/runtime/hook.cjs')).toContain('MIT. Newer.');
  expect(Object.values(FILES).map(app.read)).toEqual(before);
  expectDenies(app);
});

test("the runtime keeps the hook's code beside a launcher, mends it, and drops the files of an older build", () => {
  const app = installed();
  const runtime = (name) => `.git/gate/runtime/${name}`;
  expect(app.read(runtime('hook-code.cjs'))).toBe(readFileSync(HOOK, 'utf8'));

  app.write({ [runtime('hook-code.cjs')]: null, [runtime('hook.cjs.0123.txt')]: 'older' });
  expect(app.gate('doctor').stdout).toContain('hook-code.cjs missing');
  app.gate('install');
  expect(app.read(runtime('hook-code.cjs'))).toBe(readFileSync(HOOK, 'utf8'));
  expect(app.exists(runtime('hook.cjs.0123.txt'))).toBe(false);
  expectDenies(app);
});

test('off lets everything through and says so at SessionStart, until on or its time is up', () => {
  const app = installed();
  const settings = [app.path(FILES.claude)];
  app.gate('off --for 1h');
  expect(fire(app, settings, 'PreToolUse', forbiddenWrite(app, 'claude'))).toMatchObject([{ status: 0, stdout: '' }]);
  expect(fire(app, settings, 'SessionStart')[0].message).toMatch(/gate is off until .*gate on/);
  expect(app.json('doctor')).toMatchObject({ mode: 'off', ok: true });
  expect(app.sh('git status --porcelain')).toBe('');
  app.gate('on');
  expectDenies(app);
  app.gate('off --for 0.001s');
  expectDenies(app);
  expect(app.gate('off --for soon')).toMatchObject({ status: 2, stderr: expect.stringContaining('"soon"') });
});

describe('doctor', () => {
  test('fails before an install, and then shows the mode in force and the last call', () => {
    const app = repo(FORBIDS);
    expect(app.json('doctor')).toMatchObject({ ok: false, status: 1 });
    app.gate('install --mode observe');
    fire(app, [app.path(FILES.claude)], 'SessionStart');
    expect(app.json('doctor')).toMatchObject({
      status: 0,
      mode: 'observe',
      hosts: {
        claude: { installed: true, last_called: expect.stringMatching(/^\d{4}-/) },
        codex: { last_called: null },
      },
    });
  });

  test.each([
    ['missing', () => null],
    ['empty', () => ''],
    ['cut short', (text) => text.slice(0, 300)],
  ])('fails its canary when the runtime is %s, and install mends it', (_, damage) => {
    const app = installed();
    app.write({ '.git/gate/runtime/hook.cjs': damage(app.read('.git/gate/runtime/hook.cjs')) });
    expect(failures(app).map(({ name }) => name)).toEqual(['claude canary', 'codex canary']);
    expect(failures(installed(app))).toEqual([]);
  });

  test("reads Codex's trust", () => {
    const app = installed();
    const config = join(app.env.CODEX_HOME, 'config.toml');
    trustInCodex(app, [app.path(FILES.codex)]);
    const trusted = readFileSync(config, 'utf8');
    const trustWith = (text) => app.write({ '../home/.codex/config.toml': text }).json('doctor').hosts.codex.trust;
    expect(trustWith(trusted)).toBe('trusted');
    expect(trustWith(trusted.replace('sha256:', 'sha256:0'))).toBe('modified');
    expect(trustWith(`${trusted}enabled = false\n`)).toBe('disabled');
    expect(trustWith(trusted.slice(0, trusted.indexOf('[hooks')))).toBe('untrusted');
    expect(trustWith(`${trusted}[features]\nhooks = false\n`)).toBe('feature-off');
    expect(trustWith('')).toBe('project-untrusted');
    rmSync(config);
    expect(app.json('doctor').hosts.codex.trust).toBe('no-config');
  });

  test.each([
    ['codex', 'echo codex-cli 0.177.3', { status: 'ok', detail: '0.177.3' }],
    ['codex', 'echo codex-cli 1.2.0-alpha.1', { status: 'ok', detail: '1.2.0' }],
    ['codex', 'echo codex-cli 0.98.0', { status: 'warn', detail: expect.stringMatching(/^0\.98\.0 .*to 0\.177\.3/) }],
    ['claude', 'echo "2.1.294 (Claude Code)"', { status: 'warn', detail: expect.stringContaining('to 2.1.295') }],
    ['codex', 'echo needs Node 22.0.0; exit 1', undefined],
  ])('reads the version of %s from `%s`', (host, script, expected) => {
    const app = installed().write({ [`../bin/${host}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(app.path(`../bin/${host}`), 0o755);
    app.env.PATH = `${app.path('../bin')}:${app.env.PATH}`;
    const { status, checks } = app.json('doctor');
    const name = `${host} version`;
    expect([status, checks.find((found) => found.name === name)]).toEqual([0, expected && { name, ...expected }]);
  });

  test('names settings that are broken or switch hooks off', () => {
    const app = installed().write({ '.claude/settings.json': { disableAllHooks: true }, [FILES.codex]: '{' });
    expect(failures(app).map(({ detail }) => detail)).toEqual([
      expect.stringContaining('sets disableAllHooks'),
      expect.stringContaining('.codex/hooks.json is not valid JSON'),
    ]);
  });
});
