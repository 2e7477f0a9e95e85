import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FILES, FORBIDS, fire, forbiddenWrite } from '../support/installed.ts';
import { CLI, repo } from '../support/repo.ts';

const NODE_PATHS = '.git/gate/runtime/node-paths';
const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });
const nodeCheck = (app) => app.json('doctor').checks.find(({ name }) => name === 'node');

/** Installs, and then leaves only git and sh on PATH, as a desktop app does for someone who uses nvm. */
function withoutNode(...flags) {
  const app = repo(FORBIDS, { name: `it's "my" app` });
  expect(app.gate(['install', ...flags])).toMatchObject({ status: 0 });
  app.write({ '../bin/.keep': '' });
  for (const name of ['git', 'sh']) symlinkSync(app.sh(`command -v ${name}`).trim(), app.path(`../bin/${name}`));
  app.env.PATH = app.path('../bin');
  return app;
}

/** This Node, with the version of Node 18 and without the array methods that it lacks. */
function withOldNode() {
  const app = withoutNode().write({
    '../old.cjs': `Object.defineProperty(process.versions, 'node', { value: '18.20.8' });
      for (const name of ['toSorted', 'toSpliced', 'toReversed', 'with']) delete Array.prototype[name];`,
  });
  app.write({
    '../bin/node': `#!/bin/sh\n[ "$1" = --version ] && echo v18.20.8 && exit\nexec '${process.execPath}' -r '${app.path('../old.cjs')}' "$@"\n`,
  });
  chmodSync(app.path('../bin/node'), 0o755);
  return app;
}

describe("with no node on the host's PATH", () => {
  test.each([
    ['clone', [], FILES],
    ['team', ['--shared'], FILES],
    ['user', ['--user'], { claude: '../home/.claude/settings.json', codex: '../home/.codex/hooks.json' }],
  ])("the Node that installed runs a %s's hook", (_, flags, files) => {
    const app = withoutNode(...flags);
    for (const [host, file] of Object.entries(files)) {
      const before = (call) => fire(app, [app.path(file)], 'PreToolUse', call);
      expect(before(bash('ls'))).toMatchObject([{ status: 0, stdout: '', stderr: '' }]);
      expect(before(forbiddenWrite(app, host))[0].stdout).toMatch(/"deny".*vault/);
    }
  });

  test('and that Node gone, a call is denied and the person is told the fix', () => {
    const app = withoutNode();
    expect(nodeCheck(app)).toMatchObject({ status: 'warn', detail: expect.stringContaining(process.execPath) });
    app.write({ [NODE_PATHS]: `/gone/node\n${process.execPath}\n` });
    const reply = (event) => fire(app, [app.path(FILES.codex)], event, bash('ls'))[0];
    expect(reply('PreToolUse').stdout).toBe('');
    app.write({ [NODE_PATHS]: '/gone/node\n/gone/node\n' });
    const told = { status: 0, stderr: '', message: expect.stringMatching(/no node on.*Node 20.*gate install/) };
    expect(reply('PreToolUse')).toMatchObject({ ...told, permission: 'deny' });
    for (const event of ['SessionStart', 'Stop'])
      expect(reply(event)).toMatchObject({ ...told, permission: undefined });
    expect(fire(app, [app.path(FILES.claude)], 'PreSkillShellCommand', bash('ls'))).toMatchObject([
      { status: 2, stderr: told.message },
    ]);
    expect(reply('PostToolUse')).toMatchObject({ status: 0, stdout: '' });
    expect(nodeCheck(app)).toMatchObject({ status: 'fail', detail: expect.stringContaining('no node on PATH') });
  });
});

describe('under an old Node', () => {
  const reply = (app, event, call?) => fire(app, [app.path(FILES.claude)], event, call)[0];

  test('the hook names it, and has the Node that installed answer', () => {
    const app = withOldNode();
    expect(reply(app, 'SessionStart').message).toMatch(/Node 18\.20\.8, and gate needs Node 20/);
    expect(reply(app, 'PreToolUse', bash('ls'))).toMatchObject({ status: 0, stdout: '' });
    expect(reply(app, 'PreToolUse', bash('sed -i s/a/b/ src/a.txt; rm -rf ~'))).toMatchObject({
      permission: 'deny',
      stdout: expect.not.stringContaining('Node'),
    });
    expect(nodeCheck(app)).toMatchObject({ status: 'warn', detail: expect.stringContaining('Node 18.20.8') });
    expect(app.gate('install').stderr).toContain('Node 18.20.8');
  });

  test.each(['/gone/node', 'bin/node'])('with only %s to fall back on, every call is denied', (spare) => {
    const app = withOldNode();
    app.write({ [NODE_PATHS]: `${spare.startsWith('/') ? spare : join(app.base, spare)}\n` });
    const message = expect.stringMatching(/Node 18\.20\.8.*gate install/);
    expect(reply(app, 'PreToolUse', bash('sed -i s/a/b/ x; rm -rf ~'))).toMatchObject({ permission: 'deny', message });
    expect(reply(app, 'PreSkillShellCommand', bash('ls')).stdout).toMatch(/"PreSkillShellCommand".*"deny"/);
    expect(reply(app, 'Stop')).toMatchObject({ status: 0, permission: undefined, message });
  });

  test('the CLI names it, and only uninstalls', () => {
    const app = withOldNode();
    const gate = (command, input?) => app.run(app.path('../bin/node'), [CLI, command], { input });
    const named = expect.stringContaining('Node 18.20.8');
    expect(gate('doctor')).toMatchObject({ status: 1, stdout: named });
    expect(gate('hook', '{').stdout).toMatch(/"deny".*Node 18\.20\.8/);
    expect(gate('uninstall').status).toBe(0);
    expect(gate('install')).toMatchObject({ status: 2, stderr: named });
    expect(app.exists('.claude')).toBe(false);
  });
});
