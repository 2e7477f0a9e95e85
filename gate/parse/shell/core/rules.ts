export const SURFACES = ['files', 'vcs', 'network', 'packages', 'system', 'secrets'] as const;
export const REVERSIBILITIES = ['reversible', 'hard-to-reverse', 'irreversible'] as const;
export const SEVERITIES = ['info', 'low', 'medium', 'high', 'critical'] as const;

export interface Grades {
  surface: (typeof SURFACES)[number];
  reversibility: (typeof REVERSIBILITIES)[number];
  severity: (typeof SEVERITIES)[number];
}

/**
 * What a rule decides unless the config says otherwise. `ask-on-loss` is for a judge in gate/judge/command, which looks at
 * the repository. A hold that needs no such look gives its reason here, with `%s` for the effect's target.
 */
type Default = 'pass' | 'ask-on-loss' | { ask: string } | { deny: string; next?: string; onlyInStrict?: true };

type Row = [Grades['surface'], Grades['reversibility'], Grades['severity'], noun: string, Default];

/** The section of the docs that lists every row below. */
export const EFFECT_RULES_DOC = 'shell.md#verdicts';

/** The rule for each effect that a command or a tool can have: its grades, the report's word for it, and its default. */
// biome-ignore format: a row reads best on one or two lines
export const EFFECT_RULES = {
  'files.write': ['files', 'reversible', 'info', 'file write', 'ask-on-loss'],
  'files.write-outside': ['files', 'hard-to-reverse', 'medium', 'write outside the project', 'ask-on-loss'],
  'files.delete': ['files', 'hard-to-reverse', 'medium', 'delete', 'ask-on-loss'],
  'files.delete-recursive': ['files', 'hard-to-reverse', 'high', 'recursive delete', 'ask-on-loss'],
  'files.delete-remote': ['files', 'irreversible', 'high', 'delete on another machine',
    { ask: 'it deletes files on another machine or in a container: %s' }],

  'git.local': ['vcs', 'reversible', 'info', 'local git change', 'pass'],
  'git.commit': ['vcs', 'reversible', 'low', 'commit', 'pass'],
  'git.switch': ['vcs', 'reversible', 'low', 'branch switch', 'pass'],
  'git.integrate': ['vcs', 'reversible', 'low', 'pull or merge', 'ask-on-loss'],
  'git.stash': ['vcs', 'reversible', 'low', 'stash', 'pass'],
  'git.stash-drop': ['vcs', 'hard-to-reverse', 'medium', 'dropped stash', 'ask-on-loss'],
  'git.reset-hard': ['vcs', 'hard-to-reverse', 'medium', 'hard reset', 'ask-on-loss'],
  'git.discard': ['vcs', 'hard-to-reverse', 'medium', 'discard', 'ask-on-loss'],
  'git.clean': ['vcs', 'hard-to-reverse', 'high', 'git clean', 'ask-on-loss'],
  'git.branch-delete': ['vcs', 'hard-to-reverse', 'medium', 'deleted branch', 'ask-on-loss'],
  'git.tag-delete': ['vcs', 'hard-to-reverse', 'medium', 'deleted tag', 'ask-on-loss'],
  'git.worktree-remove': ['vcs', 'hard-to-reverse', 'medium', 'removed worktree', 'ask-on-loss'],
  'git.submodule-discard': ['vcs', 'hard-to-reverse', 'medium', 'discard in a submodule', 'ask-on-loss'],
  'git.history-destroy': ['vcs', 'irreversible', 'high', 'loss of local history', 'ask-on-loss'],
  'git.skip-hooks': ['vcs', 'reversible', 'medium', 'skipped git hook', 'ask-on-loss'],
  'git.push': ['vcs', 'irreversible', 'high', 'push', 'pass'],
  'git.push-lease': ['vcs', 'irreversible', 'high', 'leased force push', 'ask-on-loss'],
  'git.push-force': ['vcs', 'irreversible', 'critical', 'force push', 'ask-on-loss'],
  'git.push-delete': ['vcs', 'irreversible', 'critical', 'remote delete', 'ask-on-loss'],
  'forge.write': ['vcs', 'irreversible', 'high', 'GitHub or GitLab write', 'pass'],
  'forge.delete': ['vcs', 'irreversible', 'critical', 'GitHub or GitLab delete',
    { ask: 'it deletes something on GitHub or GitLab, or takes it from those who use it: %s' }],
  'forge.bypass': ['vcs', 'irreversible', 'critical', 'bypassed branch protection',
    { ask: 'it overrides or removes the checks and reviews that protect a branch: %s' }],

  'http.read': ['network', 'reversible', 'info', 'download', 'pass'],
  'http.send': ['network', 'irreversible', 'high', 'upload', 'pass'],
  'http.delete': ['network', 'irreversible', 'high', 'HTTP delete',
    { ask: 'it deletes something on a server: %s' }],
  'http.run-download': ['network', 'hard-to-reverse', 'high', 'downloaded script',
    { ask: 'it runs downloaded code that nobody has read: %s' }],
  'access.public': ['network', 'irreversible', 'critical', 'change to public access',
    { ask: 'it makes something public, and what others copy cannot be taken back: %s' }],
  'remote.run': ['network', 'hard-to-reverse', 'medium', 'remote command', 'pass'],
  'remote.copy': ['network', 'irreversible', 'high', 'remote copy', 'pass'],
  'remote.shell': ['network', 'irreversible', 'critical', 'shell opened to the network',
    { ask: 'it gives another machine a shell on this one: %s' }],
  'mcp.read': ['network', 'reversible', 'info', 'MCP read', 'pass'],
  'mcp.call': ['network', 'hard-to-reverse', 'low', 'MCP call', 'pass'],
  'mcp.write': ['network', 'irreversible', 'high', 'MCP write', 'pass'],
  'mcp.delete': ['network', 'irreversible', 'critical', 'MCP delete',
    { ask: 'it deletes something that no checkpoint holds: %s' }],

  'packages.install': ['packages', 'hard-to-reverse', 'low', 'package install', 'pass'],
  'packages.install-global': ['packages', 'hard-to-reverse', 'medium', 'global install', 'pass'],
  'packages.run': ['packages', 'hard-to-reverse', 'low', 'downloaded package', 'pass'],
  'packages.remove': ['packages', 'hard-to-reverse', 'low', 'removed package', 'pass'],
  'packages.publish': ['packages', 'irreversible', 'critical', 'published package',
    { ask: 'it publishes a package, which cannot be taken back: %s' }],
  'packages.unpublish': ['packages', 'irreversible', 'critical', 'withdrawn package',
    { ask: 'it withdraws a package, or access to one, that others may depend on: %s' }],

  'system.sudo': ['system', 'hard-to-reverse', 'medium', 'command as root', 'pass'],
  'system.permissions': ['system', 'hard-to-reverse', 'medium', 'permission change', 'pass'],
  'system.permissions-wide': ['system', 'hard-to-reverse', 'critical', 'sweeping permission change',
    { ask: 'it changes permissions that the machine depends on: %s' }],
  'system.kill': ['system', 'hard-to-reverse', 'medium', 'stopped process', 'pass'],
  'system.kill-all': ['system', 'irreversible', 'high', 'kill of unrelated processes',
    { ask: "it stops processes that may be other projects', the editor's or the agent's own: %s. A process id, a port or a script's name would stop only one" }],
  'system.service': ['system', 'hard-to-reverse', 'medium', 'service change', 'pass'],
  'system.schedule': ['system', 'hard-to-reverse', 'medium', 'scheduled job', 'pass'],
  'system.configure': ['system', 'hard-to-reverse', 'medium', 'system setting', 'pass'],
  'system.halt': ['system', 'irreversible', 'critical', 'machine halt',
    { ask: 'it stops the machine, or what the machine depends on: %s' }],
  'system.destroy': ['system', 'irreversible', 'critical', 'loss of system state',
    { ask: 'it removes accounts, rules, jobs or software that the machine depends on: %s' }],
  'app.wipe': ['system', 'irreversible', 'critical', 'loss of app or device data',
    { ask: "it erases an app's or a device's data, which no checkpoint holds: %s" }],
  'disk.wipe': ['system', 'irreversible', 'critical', 'wiped device',
    { deny: 'it would wipe a device: %s' }],
  'disk.change': ['system', 'irreversible', 'critical', 'partition or volume change',
    { ask: 'it destroys or rearranges a partition, volume or snapshot: %s' }],
  'container.change': ['system', 'reversible', 'low', 'container change', 'pass'],
  'container.remove': ['system', 'hard-to-reverse', 'medium', 'removed container', 'pass'],
  'container.destroy': ['system', 'irreversible', 'critical', 'loss of container data',
    { ask: 'it removes volumes or containers whose data no checkpoint holds: %s' }],
  'db.write': ['system', 'irreversible', 'high', 'database write', 'pass'],
  'db.migrate': ['system', 'hard-to-reverse', 'high', 'migration', 'pass'],
  'db.destroy': ['system', 'irreversible', 'critical', 'destructive database command',
    { ask: 'it destroys data in a database: %s' }],
  'cluster.change': ['system', 'hard-to-reverse', 'high', 'cluster change', 'pass'],
  'cluster.delete': ['system', 'irreversible', 'critical', 'cluster delete',
    { ask: 'it removes or stops resources of a cluster: %s' }],
  'infra.apply': ['system', 'irreversible', 'high', 'infrastructure change', 'pass'],
  'infra.destroy': ['system', 'irreversible', 'critical', 'infrastructure teardown',
    { ask: 'it tears down infrastructure, or the record of it: %s' }],
  'cloud.change': ['system', 'irreversible', 'high', 'cloud change', 'pass'],
  'cloud.delete': ['system', 'irreversible', 'critical', 'cloud delete',
    { ask: 'it deletes hosted resources or data: %s' }],
  'cli.delete': ['system', 'hard-to-reverse', 'medium', 'delete by another tool', 'pass'],
  'shell.interactive': ['system', 'hard-to-reverse', 'medium', 'interactive shell',
    { deny: 'no hook sees what is typed into an interactive %s', next: 'Run each command as a call of its own.', onlyInStrict: true }],
  'shell.unreadable': ['system', 'hard-to-reverse', 'medium', 'unreadable command',
    { ask: 'gate cannot tell what it does: %s. Split it, or put it in a script' }],

  'secrets.read': ['secrets', 'hard-to-reverse', 'medium', 'secret read', 'pass'],
  'secrets.send': ['secrets', 'irreversible', 'critical', 'secret sent out',
    { ask: 'it sends a secret off this machine: %s' }],

  'gate.control': ['system', 'reversible', 'high', "use of the person's gate command",
    { deny: 'only the person may run `%s`', next: 'Tell them what you need, and go on with other work.' }],
  'gate.setup': ['system', 'reversible', 'medium', 'gate install, init or rewind',
    { ask: "`%s` is the person's decision" }],
  'gate.unguarded': ['system', 'hard-to-reverse', 'high', 'agent session without gate',
    { ask: 'it starts an agent with no hooks, so gate would not see what that agent does: %s' }],
  'gate.expose': ['network', 'hard-to-reverse', 'medium', 'dashboard opened to the network',
    { ask: "it serves this repository's code and sessions to other machines: %s" }],
  'gate.scope': ['system', 'reversible', 'info', 'task scope', 'pass'],
  'gate.apply': ['files', 'reversible', 'info', 'applied candidate', 'pass'],
} satisfies Record<string, Row>;

export type EffectRuleId = keyof typeof EFFECT_RULES;

export function gradesOf(rule: EffectRuleId): Grades {
  const [surface, reversibility, severity] = EFFECT_RULES[rule];
  return { surface, reversibility, severity };
}

export const defaultOf = (rule: EffectRuleId): Default => EFFECT_RULES[rule][4];

/** An action in a saved report may have a rule that no longer exists. */
export const nounOf = (rule: string): string =>
  Object.hasOwn(EFFECT_RULES, rule) ? EFFECT_RULES[rule as EffectRuleId][3] : rule;
