import type { Project } from '../gate/base/repo/project.ts';
import { canonical, type Registration } from '../hooks/protocol/hook-table.ts';
import { sentinelGroups } from './files/registration.ts';
import { registrationsAt, withGate } from './files/settings.ts';
import { installTargetOf, readSettings } from './files/targets.ts';
import { type Planned, plan, type SettingsChange, summary } from './plan.ts';
import type { HostInstaller } from './protocol/installer.ts';
import { copySentinel, staleSentinel } from './runtime.ts';
import { writeHooks } from './write-hooks.ts';

// The sentinel is one SessionStart entry in the user's settings. What it runs is in restore-hooks.ts.

export function planSentinel(project: Project, hosts: HostInstaller[]): Planned[] {
  return plan(project, hosts, 'user', (settings, { host, file }) => {
    host.hooks.requireLoadable?.(settings, file);
    return withGate(settings, sentinelGroups(host), ['sentinel']);
  });
}

export const sentinelSummary = (change: Planned): SettingsChange => ({ ...summary(change), kind: 'sentinel' });

export function writeSentinel(project: Project, planned: Planned[]): SettingsChange[] {
  if (planned.length > 0) copySentinel();
  for (const change of planned) writeHooks(project, change);
  return planned.map(sentinelSummary);
}

/** None if the user's settings cannot be read, since the host then runs none. */
export function sentinelEntries(project: Project, host: HostInstaller): Registration[] {
  try {
    return registrationsAt(readSettings(installTargetOf(project, host, 'user')).settings, 'sentinel');
  } catch {
    return [];
  }
}

export const hasSentinel = (project: Project, host: HostInstaller): boolean =>
  sentinelEntries(project, host).length > 0;

export function isSentinelCurrent(project: Project, host: HostInstaller): boolean {
  const handlers = sentinelEntries(project, host).map(({ handler }) => handler);
  return canonical(handlers) === canonical(sentinelGroups(host).SessionStart?.hooks) && staleSentinel().length === 0;
}
