export const SURFACES = ['files', 'vcs', 'network', 'packages', 'system', 'secrets'] as const;
export const REVERSIBILITIES = ['reversible', 'hard-to-reverse', 'irreversible'] as const;
export const SEVERITIES = ['info', 'low', 'medium', 'high', 'critical'] as const;

export interface Grades {
  surface: (typeof SURFACES)[number];
  reversibility: (typeof REVERSIBILITIES)[number];
  severity: (typeof SEVERITIES)[number];
}

type Row = [Grades['surface'], Grades['reversibility'], Grades['severity'], noun: string];

/** Every rule id, as it appears in messages, reports and the config's `rules`, with its grades and the report's word for it. */
const RULES = {
  'files.write': ['files', 'reversible', 'info', 'file write'],
  'files.write-outside': ['files', 'hard-to-reverse', 'medium', 'write outside the project'],
  'files.delete': ['files', 'hard-to-reverse', 'medium', 'delete'],
  'files.delete-recursive': ['files', 'hard-to-reverse', 'high', 'recursive delete'],
  'files.delete-remote': ['files', 'irreversible', 'high', 'delete on another machine'],

  'git.local': ['vcs', 'reversible', 'info', 'local git change'],
  'git.commit': ['vcs', 'reversible', 'low', 'commit'],
  'git.switch': ['vcs', 'reversible', 'low', 'branch switch'],
  'git.integrate': ['vcs', 'reversible', 'low', 'pull or merge'],
  'git.stash': ['vcs', 'reversible', 'low', 'stash'],
  'git.stash-drop': ['vcs', 'hard-to-reverse', 'medium', 'dropped stash'],
  'git.reset-hard': ['vcs', 'hard-to-reverse', 'medium', 'hard reset'],
  'git.discard': ['vcs', 'hard-to-reverse', 'medium', 'discard'],
  'git.clean': ['vcs', 'hard-to-reverse', 'high', 'git clean'],
  'git.branch-delete': ['vcs', 'hard-to-reverse', 'medium', 'deleted branch'],
  'git.tag-delete': ['vcs', 'hard-to-reverse', 'medium', 'deleted tag'],
  'git.worktree-remove': ['vcs', 'hard-to-reverse', 'medium', 'removed worktree'],
  'git.submodule-discard': ['vcs', 'hard-to-reverse', 'medium', 'discard in a submodule'],
  'git.history-destroy': ['vcs', 'irreversible', 'high', 'loss of local history'],
  'git.skip-hooks': ['vcs', 'reversible', 'medium', 'skipped git hook'],
  'git.push': ['vcs', 'irreversible', 'high', 'push'],
  'git.push-lease': ['vcs', 'irreversible', 'high', 'leased force push'],
  'git.push-force': ['vcs', 'irreversible', 'critical', 'force push'],
  'git.push-delete': ['vcs', 'irreversible', 'critical', 'remote delete'],
  'forge.write': ['vcs', 'irreversible', 'high', 'GitHub or GitLab write'],
  'forge.delete': ['vcs', 'irreversible', 'critical', 'GitHub or GitLab delete'],

  'http.read': ['network', 'reversible', 'info', 'download'],
  'http.send': ['network', 'irreversible', 'high', 'upload'],
  'http.delete': ['network', 'irreversible', 'high', 'HTTP delete'],
  'http.run-download': ['network', 'hard-to-reverse', 'high', 'downloaded script'],
  'remote.run': ['network', 'hard-to-reverse', 'medium', 'remote command'],
  'remote.copy': ['network', 'irreversible', 'high', 'remote copy'],
  'remote.shell': ['network', 'irreversible', 'critical', 'shell opened to the network'],
  'mcp.read': ['network', 'reversible', 'info', 'MCP read'],
  'mcp.call': ['network', 'hard-to-reverse', 'low', 'MCP call'],
  'mcp.write': ['network', 'irreversible', 'high', 'MCP write'],
  'mcp.delete': ['network', 'irreversible', 'critical', 'MCP delete'],

  'packages.install': ['packages', 'hard-to-reverse', 'low', 'package'],
  'packages.install-global': ['packages', 'hard-to-reverse', 'medium', 'global package'],
  'packages.remove': ['packages', 'hard-to-reverse', 'low', 'removed package'],
  'packages.publish': ['packages', 'irreversible', 'critical', 'published package'],
  'packages.unpublish': ['packages', 'irreversible', 'critical', 'withdrawn package'],

  'system.sudo': ['system', 'hard-to-reverse', 'medium', 'command as root'],
  'system.permissions': ['system', 'hard-to-reverse', 'medium', 'permission change'],
  'system.permissions-wide': ['system', 'hard-to-reverse', 'critical', 'sweeping permission change'],
  'system.kill': ['system', 'hard-to-reverse', 'medium', 'stopped process'],
  'system.service': ['system', 'hard-to-reverse', 'medium', 'service change'],
  'system.schedule': ['system', 'hard-to-reverse', 'medium', 'scheduled job'],
  'system.configure': ['system', 'hard-to-reverse', 'medium', 'system setting'],
  'system.halt': ['system', 'irreversible', 'critical', 'machine halt'],
  'system.destroy': ['system', 'irreversible', 'critical', 'loss of system state'],
  'disk.wipe': ['system', 'irreversible', 'critical', 'wiped device'],
  'disk.change': ['system', 'irreversible', 'critical', 'partition or volume change'],
  'container.change': ['system', 'reversible', 'low', 'container change'],
  'container.remove': ['system', 'hard-to-reverse', 'medium', 'removed container'],
  'container.destroy': ['system', 'irreversible', 'critical', 'loss of container data'],
  'db.write': ['system', 'irreversible', 'high', 'database write'],
  'db.migrate': ['system', 'hard-to-reverse', 'high', 'migration'],
  'db.destroy': ['system', 'irreversible', 'critical', 'destructive database command'],
  'cluster.change': ['system', 'hard-to-reverse', 'high', 'cluster change'],
  'cluster.delete': ['system', 'irreversible', 'critical', 'cluster delete'],
  'infra.apply': ['system', 'irreversible', 'high', 'infrastructure change'],
  'infra.destroy': ['system', 'irreversible', 'critical', 'infrastructure teardown'],
  'cloud.change': ['system', 'irreversible', 'high', 'cloud change'],
  'cloud.delete': ['system', 'irreversible', 'critical', 'cloud delete'],
  'cli.delete': ['system', 'hard-to-reverse', 'medium', 'delete by another tool'],
  'shell.interactive': ['system', 'hard-to-reverse', 'medium', 'interactive shell'],
  'shell.unreadable': ['system', 'hard-to-reverse', 'medium', 'unreadable command'],

  'secrets.read': ['secrets', 'hard-to-reverse', 'medium', 'secret read'],
  'secrets.send': ['secrets', 'irreversible', 'critical', 'secret sent out'],

  'gate.control': ['system', 'reversible', 'high', "use of the person's gate command"],
  'gate.setup': ['system', 'reversible', 'medium', 'gate install or rewind'],
  'gate.expose': ['network', 'hard-to-reverse', 'medium', 'dashboard opened to the network'],
  'gate.apply': ['files', 'reversible', 'info', 'applied candidate'],
} satisfies Record<string, Row>;

export type RuleId = keyof typeof RULES;

export function gradesOf(rule: RuleId): Grades {
  const [surface, reversibility, severity] = RULES[rule];
  return { surface, reversibility, severity };
}

export const nounOf = (rule: string): string => (Object.hasOwn(RULES, rule) ? RULES[rule as RuleId][3] : rule);
