const MANAGED = 'etc/claude-code/managed-settings.json';
const DROP_IN = 'etc/claude-code/managed-settings.d/10-team.json';
const USER = 'home/.claude/settings.json';
const REQUIREMENTS = 'etc/codex/requirements.toml';
const safeMode = (value) => ({ env: { CLAUDE_CODE_SAFE_MODE: value } });
const feature = (value) => `[features]\nhooks = ${value}\n`;

/**
 * Settings, and the key in them that turns hooks off, or null where hooks still run. Paths start at the folder that holds the
 * test's `home`, its `app` and a stand-in for `etc`. test/hosts/switches.test.ts checks each row against the host.
 */
export const SWITCHES = [
  ['claude', 'disableAllHooks', { [MANAGED]: { disableAllHooks: true } }],
  ['claude', 'allowManagedHooksOnly', { [DROP_IN]: { allowManagedHooksOnly: true } }],
  ['claude', 'strictPluginOnlyCustomization', { [MANAGED]: { strictPluginOnlyCustomization: true } }],
  [
    'claude',
    'strictPluginOnlyCustomization',
    {
      [MANAGED]: { strictPluginOnlyCustomization: ['hooks'] },
      [DROP_IN]: { strictPluginOnlyCustomization: ['skills'] },
    },
  ],
  ['claude', 'CLAUDE_CODE_SAFE_MODE', { [MANAGED]: safeMode('1') }],
  ['claude', 'CLAUDE_CODE_SAFE_MODE', { [USER]: safeMode('true') }],
  ['claude', 'CLAUDE_CODE_SAFE_MODE', { 'home/.claude/.claude.json': safeMode(1) }],
  ['claude', 'CLAUDE_CODE_SIMPLE', { [USER]: { env: { CLAUDE_CODE_SIMPLE: '1' } } }],
  [
    'claude',
    null,
    { [USER]: { ...safeMode('0'), allowManagedHooksOnly: true }, 'app/.claude/settings.json': safeMode('1') },
  ],
  ['claude', null, { [MANAGED]: { strictPluginOnlyCustomization: ['skills'] } }],
  ['claude', null, { [MANAGED]: { allowManagedHooksOnly: true }, [DROP_IN]: { allowManagedHooksOnly: false } }],
  ['claude', null, { [MANAGED]: { disableAllHooks: false }, [USER]: { disableAllHooks: true } }],
  ['codex', 'allow_managed_hooks_only', { [REQUIREMENTS]: 'allow_managed_hooks_only = true\n' }],
  ['codex', 'hooks = false', { [REQUIREMENTS]: feature(false) }],
  ['codex', 'hooks = false', { [REQUIREMENTS]: '[feature_requirements]\nhooks = false\n' }],
  ['codex', 'hooks = false', { 'etc/codex/config.toml': feature(false) }],
  [
    'codex',
    'hooks = false',
    { 'etc/codex/managed_config.toml': feature(false), 'app/.codex/config.toml': feature(true) },
  ],
  ['codex', null, { 'etc/codex/config.toml': feature(false), 'app/.codex/config.toml': feature(true) }],
  ['codex', null, { [REQUIREMENTS]: feature(true), 'app/.codex/config.toml': feature(false) }],
];
