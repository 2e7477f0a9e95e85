import { basename, join, relative } from 'node:path';
import { openProject, type Project } from '../gate/base/repo/project.ts';
import { fileNameFor } from '../gate/base/state/file-name.ts';
import type { HostName } from '../hooks/hosts.ts';
import type { Level } from '../hooks/protocol/hook-table.ts';
import type { ExtraChange } from './extras/extra.ts';
import { registrationsAt, sameSettings } from './files/settings.ts';
import { type InstallTarget, installFolderOf, installTargets, readSettings } from './files/targets.ts';
import type { HostInstaller, HostSettings } from './protocol/installer.ts';

export interface SettingsChange extends Pick<InstallTarget, 'level' | 'file'> {
  host: HostName;
  changed: boolean;
  /** What it holds, if not the hooks. */
  kind?: ExtraChange['kind'] | 'sentinel';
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
  const targets = hosts.flatMap((host) => installTargets(project, host, level));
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

/** Where a settings file is kept as gate found it. The name has no path in it, so that it outlasts a move. */
export function originalOf(project: Project, { host, level, folder, path }: InstallTarget): string {
  const { worktree, root } = folder ? openProject(folder, true) : project;
  const place = folder ? [worktree, relative(root, folder)].filter(Boolean).map(fileNameFor) : [];
  return join(installFolderOf(project, level), 'before-install', [host.name, ...place, basename(path)].join('-'));
}
