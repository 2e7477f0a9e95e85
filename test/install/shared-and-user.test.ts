import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FILES, FORBIDS, fire, forbiddenWrite, trustInCodex } from '../support/installed.ts';
import { repo } from '../support/repo.ts';

const HOSTS = Object.keys(FILES);
const userFile = (app, host) => join(app.env.HOME, host === 'claude' ? '.claude/settings.json' : '.codex/hooks.json');
const projectFiles = (app, host) =>
  [FILES[host], ...(host === 'claude' ? ['.claude/settings.json'] : [])].map(app.path);
const allFiles = (app, host) => [userFile(app, host), ...projectFiles(app, host)];
const write = (app, host, options?) => fire(app, allFiles(app, host), 'PreToolUse', forbiddenWrite(app, host), options);
const permissions = (app, host, options?) => write(app, host, options).map(({ permission }) => permission);
const messages = (app, host) => fire(app, allFiles(app, host), 'SessionStart').flatMap(({ message }) => message ?? []);

/** A fresh clone of a repository whose team has committed what --shared writes. */
function teammate() {
  const app = repo(FORBIDS);
  app.gate('install --shared');
  app.commit().sh('git clone -q . "../their clone"');
  return app.at(join(app.base, 'their clone'));
}

describe('--shared', () => {
  test('takes over from an install for the clone, names no machine, and is undone by uninstall --shared', () => {
    const app = repo({ ...FORBIDS, '.claude/settings.json': '{ "model": "x" }' });
    app.gate('install');
    expect(app.gate('install --shared').stdout).toContain('Commit .claude/settings.json, .codex/hooks.json');
    expect(app.sh('git status --porcelain -uall')).toBe(
      ' M .claude/settings.json\n?? .agents/skills/gate/SKILL.md\n?? .claude/skills/gate/SKILL.md\n?? .codex/hooks.json\n?? AGENTS.md\n',
    );
    expect(app.read('.claude/settings.json') + app.read(FILES.codex)).not.toContain(app.base);
    for (const host of HOSTS) expect(permissions(app, host)).toEqual(['deny']);
    expect(app.gate('install --shared --check').status).toBe(0);
    app.gate('uninstall --shared');
    expect(app.sh('git status --porcelain --ignored')).toBe('');
  });

  test('with --mode sets it in the committed config, comments kept', () => {
    const app = repo({ '.gate/config.json': '{\n  // ours\n  "checks": []\n}\n' });
    expect(app.json('install --shared --mode strict').mode).toBe('strict');
    expect(app.read('.gate/config.json')).toBe('{\n  // ours\n  "checks": [],\n  "mode": "strict"\n}\n');
  });

  test('blocks nothing for a teammate who has not installed, even without Node or git, and tells them once', () => {
    const clone = teammate();
    const silent = { status: 0, stdout: '', stderr: '' };
    for (const options of [{}, { env: { PATH: '/nowhere' } }, { key: 'commandWindows' }])
      expect(write(clone, 'codex', options)).toMatchObject([silent]);
    expect(write(clone, 'claude')).toEqual([]);
    for (const event of ['PostToolUse', 'Stop'])
      expect(fire(clone, projectFiles(clone, 'codex'), event)).toMatchObject([silent]);
    for (const host of HOSTS) {
      expect(messages(clone, host)).toEqual([expect.stringContaining('npx gate install')]);
      expect(messages(clone, host)).toEqual([]);
    }
    expect(clone.sh('git status --porcelain')).toBe('');
    expect(clone.json('doctor')).toMatchObject({ ok: false, hosts: { codex: { installed: false } } });
  });

  test('guards a teammate from their install to their uninstall, and leaves the committed files alone', () => {
    const clone = teammate();
    clone.gate('install');
    for (const host of HOSTS) {
      expect(permissions(clone, host, { cwd: clone.path('src') })).toEqual(['deny']);
      expect(messages(clone, host)).toEqual([]);
    }
    expect(permissions(clone, 'codex', { key: 'commandWindows' })).toEqual(['deny']);
    expect(clone.json('doctor')).toMatchObject({ ok: true, hosts: { codex: { levels: ['shared'] } } });
    expect(clone.sh('git status --porcelain')).toBe('');
    clone.gate('uninstall');
    expect(write(clone, 'codex')).toMatchObject([{ status: 0, stdout: '' }]);
    expect(clone.sh('git status --porcelain')).toBe('');
  });
});

describe('--user', () => {
  test('guards every repository, touches none, and is undone byte for byte', () => {
    const app = repo(FORBIDS).write({ '../home/.claude/settings.json': '{"theme":"dark"}' });
    expect(app.gate('install --user').status).toBe(0);
    expect(['.claude', '.codex', '.git/gate', '../home/.codex/config.toml'].some(app.exists)).toBe(false);
    for (const host of HOSTS) expect(permissions(app, host, { cwd: app.path('src') })).toEqual(['deny']);
    trustInCodex(app, [userFile(app, 'codex')]);
    expect(app.json('doctor')).toMatchObject({ ok: true, hosts: { codex: { levels: ['user'], trust: 'trusted' } } });
    expect(app.gate('uninstall').stdout).toContain('gate uninstall --user');
    app.write({ '../home/.local/state/gate/user/runtime/hook.cjs': '' });
    expect(app.gate('doctor').stdout).toMatch(/fail +claude canary.*gate install --user/);
    app.gate('uninstall --user --purge');
    expect(app.read('../home/.claude/settings.json')).toBe('{"theme":"dark"}');
    expect(['../home/.codex/hooks.json', '../home/.local/state/gate/user'].some(app.exists)).toBe(false);
  });

  test.each(['install', 'install --shared'])('together with %s handles each event once', (command) => {
    const app = repo(FORBIDS);
    app.gate('install --user');
    app.gate(command);
    trustInCodex(app, [userFile(app, 'codex'), app.path(FILES.codex)]);
    for (const host of HOSTS) expect(permissions(app, host, { cwd: app.path('src') })).toEqual([undefined, 'deny']);
    expect(app.ledger().filter(({ type }) => type === 'hold')).toHaveLength(2);
    expect(app.gate('doctor').status).toBe(0);
    app.gate('off');
    for (const host of HOSTS) expect(messages(app, host)).toEqual([expect.stringContaining('gate is off')]);
  });

  test("stands in when the host would not run the clone's hook", () => {
    const app = repo(FORBIDS);
    app.gate('install --user');
    app.gate('install');
    trustInCodex(app, [userFile(app, 'codex')]);
    expect(permissions(app, 'codex')[0]).toBe('deny');
    app.write({ [FILES.claude]: null });
    expect(permissions(app, 'claude')).toEqual(['deny']);
  });

  test("covers a clone of a team's repository, with no notice", () => {
    const clone = teammate();
    clone.gate('install --user');
    for (const host of HOSTS) {
      expect(messages(clone, host)).toEqual([]);
      expect(permissions(clone, host).filter(Boolean)).toEqual(['deny']);
    }
  });

  test.each(['--shared', '--mode=strict'])('cannot go with %s', (flag) => {
    expect(repo().gate(['install', '--user', flag]).status).toBe(2);
  });
});
