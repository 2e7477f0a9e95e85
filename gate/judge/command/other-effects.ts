import { maskSecrets } from '../../base/text/mask.ts';
import { oneLine } from '../../base/text/printable.ts';
import type { Effect } from '../../parse/shell/core/effect.ts';
import type { RuleId } from '../../parse/shell/core/rules.ts';
import { ask, deny, type Ruling } from './ruling.ts';

/** The effects that no checkpoint can undo, whatever state the repository is in. */
const REASONS: Partial<Record<RuleId, string>> = {
  'files.delete-remote': 'it deletes files on another machine or in a container',
  'forge.delete': 'it deletes or exposes something on GitHub or GitLab',
  'http.delete': 'it deletes something on a server',
  'http.run-download': 'it runs downloaded code that nobody has read',
  'remote.shell': 'it gives another machine a shell on this one',
  'mcp.delete': 'it deletes something that no checkpoint holds',
  'packages.publish': 'it publishes a package, which cannot be taken back',
  'packages.unpublish': 'it withdraws a package, or access to one, that others may depend on',
  'system.permissions-wide': 'it changes permissions that the machine depends on',
  'system.halt': 'it stops the machine, or what the machine depends on',
  'system.destroy': 'it removes accounts, rules, jobs or software that the machine depends on',
  'disk.change': 'it destroys or rearranges a partition, volume or snapshot',
  'container.destroy': 'it removes volumes or containers whose data no checkpoint holds',
  'db.destroy': 'it destroys data in a database',
  'cluster.delete': 'it removes or stops resources of a cluster',
  'infra.destroy': 'it tears down infrastructure, or the record of it',
  'cloud.delete': 'it deletes hosted resources or data',
  'gate.expose': "it serves this repository's code and sessions to other machines",
  'secrets.send': 'it sends a secret off this machine',
};

/** The ruling on an effect that lies beyond the project's files and history. */
export function otherEffectRulings({ rule, target }: Effect, strict: boolean): Ruling[] {
  const name = (): string => oneLine(maskSecrets(target.slice(0, 1000)));
  const reason = REASONS[rule];
  if (reason) return [ask(rule, `${reason}: ${name()}`)];
  if (rule === 'shell.unreadable')
    return [ask(rule, `gate cannot tell what it does: ${name()}. Split it, or put it in a script`)];
  if (rule === 'gate.control')
    return [deny(rule, `only the person may run \`${name()}\``, 'Tell them what you need, and go on with other work.')];
  if (rule === 'gate.setup') return [ask(rule, `\`${name()}\` is the person's decision`)];
  if (rule === 'disk.wipe') return [deny(rule, `it would wipe a device: ${name()}`)];
  if (rule === 'shell.interactive' && strict)
    return [
      deny(rule, `no hook sees what is typed into an interactive ${name()}`, 'Run each command as a call of its own.'),
    ];
  return [];
}
