import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diskOf } from '../support/disk.ts';
import { FORBIDS } from '../support/installed.ts';
import { fireAt, MORE, playing } from '../support/more-hosts.ts';
import { repo } from '../support/repo.ts';

const FILE = {
  copilot: '.github/hooks/gate.json',
  gemini: '.gemini/settings.json',
  opencode: '.opencode/plugins/gate.js',
};
const USER_FILE = {
  copilot: '.copilot/hooks/gate.json',
  gemini: '.gemini/settings.json',
  opencode: '.config/opencode/plugins/gate.js',
};

/** Puts a program of this name on PATH, which only gives a version. */
function putOnPath(app, name) {
  app.at(app.base).write({ [`bin/${name}`]: '#!/bin/sh\necho 99.0.0\n' });
  chmodSync(join(app.base, 'bin', name), 0o755);
  app.env.PATH = `${join(app.base, 'bin')}:${app.env.PATH}`;
}

const hostsIn = ({ settings }) => [...new Set(settings.map(({ host }) => host))];
const failures = (app) =>
  app.json('doctor').checks.flatMap(({ name, status, detail }) => (status === 'fail' ? `${name}: ${detail}` : []));
function forbidden(app, name) {
  const host = playing(app, name);
  return host.beforeEvent(host.write(app, 'vault/key.txt', 'x\n'));
}

test('a default install covers the others only if they are on PATH or have gate already', () => {
  const app = repo(FORBIDS);
  expect(hostsIn(app.json('install'))).toEqual(['claude', 'codex']);
  expect(Object.keys(app.json('doctor').hosts)).toEqual(['claude', 'codex']);
  putOnPath(app, 'gemini');
  app.gate('install --host opencode');
  expect(hostsIn(app.json('install --host all'))).toEqual(['claude', 'codex', 'gemini', 'opencode']);
  expect(hostsIn(app.json('uninstall'))).toEqual(['claude', 'codex', 'gemini', 'opencode']);
});

test('the guide in AGENTS.md is listed under a host that reads it', () => {
  const app = repo(FORBIDS);
  putOnPath(app, 'gemini');
  expect(app.gate('install --shared').stdout).toMatch(/Codex +AGENTS\.md/);
});

describe.each(MORE)('%s', (name) => {
  test.each(['', '--shared', '--user'])('install %s guards, passes doctor, and is taken out whole', (level) => {
    const app = repo(FORBIDS);
    const [start, args] = [diskOf(app.root), `--host ${name} ${level}`.trim()];
    const path = level === '--user' ? join(app.env.HOME, USER_FILE[name]) : app.path(FILE[name]);
    expect(app.gate(`install ${args}`).status).toBe(0);
    expect(app.sh('git status --short -uall')).toBe(level === '--shared' ? `?? ${FILE[name]}\n?? AGENTS.md\n` : '');
    if (level === '--shared') expect(app.read(FILE[name])).not.toContain(app.base);
    expect(app.gate(`install ${args} --check`).status).toBe(0);
    expect(fireAt(app, name, path, forbidden(app, name))).toMatchObject([
      { status: 0, denial: expect.stringContaining('forbidden area') },
    ]);
    expect(failures(app)).toEqual([]);
    expect(app.gate(`uninstall ${args}`).status).toBe(0);
    expect([diskOf(app.root), app.sh('ls -A'), app.at(app.env.HOME).exists(USER_FILE[name])]).toEqual([
      start,
      '.git\nbounds.json\nsrc\n',
      false,
    ]);
  });

  test("of a user's and a clone's install, one answers", () => {
    const app = repo(FORBIDS);
    for (const level of [[], ['--user']]) app.gate(['install', '--host', name, ...level]);
    const replies = [app.path(FILE[name]), join(app.env.HOME, USER_FILE[name])].flatMap((path) =>
      fireAt(app, name, path, forbidden(app, name)),
    );
    expect(replies.map(({ stdout }) => stdout !== '')).toEqual(name === 'opencode' ? [true, false] : [false, true]);
  });

  test('a file in the place of its folder is named', () => {
    const [top] = FILE[name].split('/');
    const app = repo({ ...FORBIDS, [top]: 'mine\n' });
    expect(app.gate(`install --host ${name}`).stderr).toContain(`${app.path(top)} is a file`);
  });

  test('doctor fails if the hook cannot start', () => {
    const app = repo(FORBIDS);
    app.gate(`install --host ${name}`);
    app.write({ '.git/gate/runtime/hook.cjs': 'throw new Error("broken")' });
    expect(failures(app)).toEqual([expect.stringContaining(`${name} canary`)]);
  });

  test('the sentinel puts the hooks back', () => {
    const app = repo(FORBIDS);
    app.gate(`install --host ${name} --sentinel`);
    const hooks = app.read(FILE[name]);
    app.sh('git clean -qdfx');
    const [{ shown }] = fireAt(app, name, join(app.env.HOME, USER_FILE[name]), { hook_event_name: 'SessionStart' });
    expect([shown, app.read(FILE[name])]).toEqual([expect.stringContaining('put its hooks back'), hooks]);
  });
});

test.each([
  ['copilot', '`copilot -p` is not guarded', { '.copilot/config.json': { trustedFolders: ['/'] } }],
  ['gemini', '`gemini --skip-trust` is not guarded', { '.gemini/trustedFolders.json': { '/': 'TRUST_FOLDER' } }],
])('%s: install, doctor and the sentinel say that %s, until the folder is trusted', (name, words, trust) => {
  const app = repo(FORBIDS);
  const said = () =>
    [
      app.gate(`install --host ${name} --sentinel --no-engine`).stdout,
      app.gate('doctor').stdout,
      fireAt(app, name, join(app.env.HOME, USER_FILE[name]), { hook_event_name: 'SessionStart' })[0].stdout,
    ].map((text) => text.includes(words) && text.includes(`gate install --user --host ${name}`));
  expect(said()).toEqual([true, true, true]);
  app.at(app.env.HOME).write(trust);
  expect(said()).toEqual([false, false, false]);
});

test("gemini: only a user's install ends the warning about subfolders", () => {
  const app = repo(FORBIDS);
  const warns = () =>
    [app.gate('install --host gemini --sentinel --no-engine'), app.gate('doctor')].map(({ stdout }) =>
      /subfolder.*not guarded\. `gate install --user --host gemini`/.test(stdout),
    );
  expect(warns()).toEqual([true, true]);
  app.gate('install --host gemini --user --no-engine');
  expect(warns()).toEqual([false, false]);
});

test("opencode: doctor fails for a variable only if it keeps every install's plugin from loading", () => {
  const app = repo(FORBIDS);
  app.gate('install --host opencode --no-engine');
  Object.assign(app.env, { OPENCODE_PURE: '1', OPENCODE_DISABLE_PROJECT_CONFIG: '1' });
  expect(failures(app)).toHaveLength(2);
  app.gate('install --host opencode --user --no-engine');
  expect(failures(app)).toEqual([expect.stringContaining('OPENCODE_PURE')]);
});

test.each(['copilot', 'gemini'])('%s: the command denies a call whatever goes wrong with Node', (name) => {
  const app = repo(FORBIDS);
  app.gate(`install --host ${name}`);
  const denial = (env) => fireAt(app, name, app.path(FILE[name]), forbidden(app, name), env)[0].denial;
  app.at(app.base).write({ 'noisy.cjs': 'console.log("loaded { path }")' });
  expect(denial({ NODE_OPTIONS: `--require ${join(app.base, 'noisy.cjs')}` })).toContain('forbidden area');
  expect(denial({ NODE_OPTIONS: '--require /absent.cjs' })).toContain('gate doctor');
  app.write({ '.git/gate/runtime/node-paths': '/absent\n/absent\n' });
  expect(denial({ PATH: '/absent' })).toMatch(/blocks every write|is blocked/);
});

test("copilot: Claude Code's hook steps aside for Copilot CLI's own, and stands in where that is missing", () => {
  const app = repo(FORBIDS);
  app.gate('install --host claude');
  const event = { ...forbidden(app, 'copilot'), tool_name: 'Write', timestamp: '2026-12-29T03:28:39.674Z' };
  const viaClaude = () =>
    fireAt(app, 'claude', app.path('.claude/settings.local.json'), event, { COPILOT_CLI: '1' })[0];
  expect(viaClaude()).toMatchObject({
    status: 0,
    denial: expect.stringContaining('forbidden area'),
    shown: expect.stringContaining('gate install --host copilot'),
  });
  app.gate('install --host copilot');
  expect(viaClaude().stdout).toBe('');
  // The script finds that by itself, unless Claude Code has only inherited the variable.
  const byScript = (env) =>
    fireAt(app, 'claude', app.path('.claude/settings.local.json'), event, { COPILOT_PROJECT_DIR: app.root, ...env })[0]
      .denial;
  expect([byScript({}), byScript({ CLAUDECODE: '1' })]).toEqual([undefined, expect.stringContaining('forbidden area')]);
  app.write({ [FILE.copilot]: '{' });
  expect(viaClaude().denial).toContain('forbidden area');
});

test("gemini: the person's comments and hooks stay, and uninstall gives the file its bytes back", () => {
  const mine =
    '{\n  // Dark.\n  "ui": { "theme": "x" },\n  "hooks": {\n    "BeforeTool": [\n      // Lint.\n      { "hooks": [{ "type": "command", "command": "lint" }] }\n    ]\n  }\n}\n';
  const app = repo(FORBIDS).write({ [FILE.gemini]: mine });
  app.gate('install --host gemini');
  expect(app.read(FILE.gemini)).toMatch(/Dark\..*Lint\..*"lint".*--host gemini/s);
  expect([failures(app), app.gate('install --host gemini --check').status]).toEqual([[], 0]);
  app.gate('uninstall');
  expect(app.read(FILE.gemini)).toBe(mine);

  app.gate('install --host gemini');
  app.write({ [FILE.gemini]: app.read(FILE.gemini).replace('"x"', '"y"') }).gate('uninstall');
  expect(app.read(FILE.gemini)).toMatch(/Dark\..*"y".*Lint\..*"lint"/s);
  expect(app.read(FILE.gemini)).not.toContain('gate');
});

test.each([
  ['gemini', '.gemini/settings.json', { hooksConfig: { enabled: false } }, 'hooksConfig.enabled'],
  ['gemini', '.gemini/settings.json', { hooksConfig: { disabled: ['gate'] } }, 'hooksConfig.disabled'],
  ['gemini', '.gemini/trustedFolders.json', { '/': 'DO_NOT_TRUST' }, 'untrusted'],
  ['copilot', '.copilot/settings.json', { disableAllHooks: true }, 'disableAllHooks'],
])('%s: doctor names what turns hooks off in %s', (name, file, settings, words) => {
  const app = repo(FORBIDS);
  app.gate(`install --host ${name} --no-engine`);
  app.at(app.env.HOME).write({ [file]: settings });
  expect(failures(app)).toEqual([expect.stringContaining(words)]);
});

test('opencode: a formatted plugin is current, a damaged one is mended, and a foreign one is left alone', () => {
  const app = repo(FORBIDS);
  app.gate('install --host opencode --no-engine');
  const plugin = app.read(FILE.opencode);
  app.write({ [FILE.opencode]: plugin.replace("'node:fs';", '"node:fs"').replaceAll('\n', '\r\n') });
  expect(failures(app)).toEqual([]);
  app.write({ [FILE.opencode]: plugin.replace('if (denial)', 'if (false)') });
  expect(failures(app)).toEqual([expect.stringContaining('out of date')]);
  app.gate('install --host opencode');
  expect(app.read(FILE.opencode)).toBe(plugin);

  app.write({ [FILE.opencode]: 'export const mine = 1;\n' });
  expect(app.gate('install --host opencode').stderr).toContain("is not gate's plugin");
  expect(app.read(FILE.opencode)).toBe('export const mine = 1;\n');
});
