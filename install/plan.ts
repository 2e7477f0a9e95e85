import { basename, join } from 'node:path';
import type { Project } from '../gate/base/repo/project.ts';
import type { HostName } from '../hooks/hosts.ts';
import type { Level } from '../hooks/protocol/hook-table.ts';
import type { ExtraChange } from './extras/extra.ts';
import { type HostSettings, registrationsAt, sameSettings } from './files/settings.ts';
import { hasOneFile, type InstallTarget, installFolderOf, installTargetOf, readSettings } from './files/targets.ts';
import type { HostInstaller } from './protocol/installer.ts';

export interface SettingsChange extends Pick<InstallTarget, 'level' | 'file'> {
  host: HostName;
  changed: boolean;
  /** What it holds, if not the hooks. */
  kind?: ExtraChange['kind'];
}

export interface Planned extends InstallTarget {
  changed: boolean;
  bytes: Buffer | null;
  before: HostSettings;
  after: HostSettings;
}

/** The team's entries come on top of the clone's, or take their place. */
export const levelsOf = (level: Level): Level[] => (level === 'shared' ? ['clone', 'shared'] : [level]);

/** Every file is read and checked before any is written, so that a broken one stops the whole run. */
export function plan(
  project: Project,
  hosts: HostInstaller[],
  level: Level,
  change: (settings: HostSettings, target: InstallTarget) => HostSettings,
): Planned[] {
  const targets = hosts.flatMap((host) =>
    (hasOneFile(host) ? [level] : levelsOf(level)).map((at) => installTargetOf(project, host, at)),
  );
  return targets.map((target) => {
    const { bytes, settings: before } = readSettings(target);
    const after = change(before, target);
    return { ...target, bytes, before, after, changed: !sameSettings(before, after) };
  });
}

export const isShared = (settings: HostSettings): boolean => registrationsAt(settings, 'shared').length > 0;

export const summary = ({
  host,
  level,
  file,
  changed,
  kind,
}: InstallTarget & Omit<SettingsChange, 'host'>): SettingsChange => ({
  host: host.name,
  level,
  file,
  changed,
  kind,
});

/** Where a settings file is kept as gate found it. */
export const originalOf = (project: Project, { host, level, path }: InstallTarget): string =>
  join(installFolderOf(project, level), 'before-install', `${host.name}-${basename(path)}`);
