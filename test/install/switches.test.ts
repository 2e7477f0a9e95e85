import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { openProject } from '../../gate/base/repo/project.ts';
import { hostRules } from '../../hooks/host-rules.ts';
import { examineSettings as examineClaude } from '../../install/claude/doctor.ts';
import { examineSettings as examineCodex } from '../../install/codex/doctor.ts';
import { agent } from '../support/agent.ts';
import { folder, repo } from '../support/repo.ts';
import { SWITCHES } from '../support/switches.ts';

afterEach(() => vi.unstubAllEnvs());

/** The files, beside a project and a home that this process takes for its own. */
function world(files) {
  const app = folder();
  for (const name of ['HOME', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME']) vi.stubEnv(name, app.env[name]);
  return app.at(app.base).write(files);
}

const examine = (host, base) =>
  host === 'claude'
    ? examineClaude(openProject(base.path('app')), base.path('etc/claude-code'))
    : examineCodex(openProject(base.path('app')), base.path('etc/codex'));

function isHeld(path, before, after) {
  const bytes = (content) => content && Buffer.from(typeof content === 'string' ? content : JSON.stringify(content));
  return hostRules.isSettings(path) && hostRules.unhooks(path, bytes(before), bytes(after)) !== null;
}

test.each(SWITCHES)('for %s doctor names %s in %j, and writing that is held', (host, key, files) => {
  const base = world(files);
  const [path, content] = Object.entries(files)[0];
  const detail = expect.stringMatching(`${base.path(path)} sets .?${key}`);
  expect(examine(host, base)).toMatchObject(key ? [{ status: 'fail', detail }] : []);
  if (key) expect(isHeld(base.path(path), null, content)).toBe(true);
});

test('doctor names a variable of its own shell, a cached policy and lost root markers', () => {
  const base = world({
    'home/.claude/remote-settings.json': { allowManagedHooksOnly: true },
    'home/.codex/config.toml': 'project_root_markers = []\n',
  });
  vi.stubEnv('CLAUDE_CODE_SAFE_MODE', '1');
  expect(
    [...examine('claude', base), ...examine('codex', base)].map(({ status, detail }) => `${status} ${detail}`),
  ).toEqual([
    expect.stringMatching(/^warn .*remote-settings\.json sets allowManagedHooksOnly/),
    expect.stringMatching(/^fail CLAUDE_CODE_SAFE_MODE is set in this shell/),
    expect.stringMatching(/^warn .*project_root_markers/),
  ]);
});

test.each([
  [false, 'home/.claude/settings.json', null, { env: { CLAUDE_CODE_SAFE_MODE: '0', DEBUG: '1' } }],
  [false, 'home/.claude/settings.json', { env: { CLAUDE_CODE_SAFE_MODE: '1' } }, {}],
  [false, 'home/.claude/.claude.json', {}, { theme: 'dark' }],
  [false, 'etc/claude-code/managed-settings.d/a.json', null, { strictPluginOnlyCustomization: ['mcp'] }],
  [false, 'etc/claude-code/managed-settings.d/a.json', { strictPluginOnlyCustomization: false }, {}],
  [false, 'app/docs/requirements.toml', null, 'allow_managed_hooks_only = true\n'],
  [false, 'home/.codex/config.toml', null, 'project_root_markers = [".git", ".hg"]\n'],
  [true, 'home/.codex/config.toml', null, 'project_root_markers = [".hg"]\n'],
  [true, 'etc/claude-code/managed-settings.json', null, { policyHelper: { path: '/bin/x' } }],
  [true, 'etc/claude-code/managed-settings.d/a.json', { allowManagedHooksOnly: false }, null],
  [true, 'app/.claude/settings.local.json', { disableAllHooks: false }, {}],
])('held is %s for %s, from %j to %j', (held, path, before, after) => {
  const base = world({
    'etc/claude-code/managed-settings.json': { allowManagedHooksOnly: true },
    'app/.claude/settings.json': { disableAllHooks: true },
  });
  expect(isHeld(base.path(path), before, after)).toBe(held);
});

test.each([
  [true, '.zshrc', 'export CLAUDE_CODE_SAFE_MODE=1'],
  [true, '.envrc', 'export A=1 CLAUDE_CODE_SIMPLE="true"'],
  [true, '.config/fish/config.fish', 'set -gx CLAUDE_CODE_RESTRICTED 1'],
  [true, 'Microsoft.PowerShell_profile.ps1', "$env:CLAUDE_CODE_SAFE_MODE = '1'"],
  [false, '.zshrc', '# export CLAUDE_CODE_SAFE_MODE=1'],
  [false, '.zshrc', 'export CLAUDE_CODE_SAFE_MODE=0 MY_CLAUDE_CODE_SIMPLE=1 PATH=/x'],
  [false, 'notes.md', 'export CLAUDE_CODE_SAFE_MODE=1'],
])('turning hooks off is %s of %s with `%s`', (off, name, line) => {
  expect(hostRules.unhooks(`/home/dev/${name}`, null, Buffer.from(`${line}\n`)) !== null).toBe(off);
});

test('the hook holds such a change by either tool, and install names one that is in force', () => {
  const app = repo();
  const path = join(app.env.CLAUDE_CONFIG_DIR, 'settings.json');
  const text = '{"env":{"CLAUDE_CODE_SAFE_MODE":"1"}}';
  const who = agent(app);
  const held = { permission: 'ask', reason: expect.stringContaining('settings file') };
  expect(who.write(path, text)).toMatchObject(held);
  expect(who.bash(`echo '{}' >${app.base}/etc/claude-code/managed-settings.d/a.json`)).toMatchObject(held);
  const line = 'export CLAUDE_CODE_SAFE_MODE=1';
  expect(who.write(join(app.env.HOME, '.zshrc'), `${line}\n`).reason).toContain('sets CLAUDE_CODE_SAFE_MODE');
  expect(who.bash(`echo '${line}' >> .envrc`).reason).toContain('sets CLAUDE_CODE_SAFE_MODE');
  expect(who.bash("echo 'export A=1' >> .envrc").permission).toBeUndefined();
  app.write({ '../home/.claude/settings.json': text });
  expect(app.gate('install').stderr).toContain('sets CLAUDE_CODE_SAFE_MODE');
});
