import type { Project } from '../../gate/base/repo/project.ts';
import { installTargetOf } from '../files/targets.ts';
import { type Check, check } from '../protocol/check.ts';
import type { HostInstaller } from '../protocol/installer.ts';
import { isSentinelCurrent, sentinelEntries } from '../sentinel.ts';

/** The sentinel is optional, and the hooks guard without it, so no fault in it is a failure. */
export function examineSentinel(project: Project, host: HostInstaller): Check[] {
  const entries = sentinelEntries(project, host);
  if (entries.length === 0) return [];
  const name = `${host.name} sentinel`;
  const { path } = installTargetOf(project, host, 'user');
  if (!isSentinelCurrent(project, host))
    return [check(name, 'warn', "it is damaged, or not this package's. Run `gate install --sentinel`.")];
  const trust = host.doctor.examineTrust?.(project, path, entries);
  return [
    trust && trust.status !== 'ok'
      ? check(name, 'warn', `in ${path}, but ${trust.detail}`)
      : check(name, 'ok', `in ${path}, and puts missing hooks back`),
  ];
}
