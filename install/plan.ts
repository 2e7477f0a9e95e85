import { basename, join } from 'node:path';
import type { Project } from '../gate/base/repo/project.ts';
import type { Level } from '../hooks/protocol/hook-table.ts';
import type { HostName } from '../hooks/protocol/host.ts';
import type { ExtraChange } from './extras/extra.ts';
import { type HostSettings, registrationsAt, sameSettings } from './files/settings.ts';
import { type InstallTarget, installFolderOf, installTargetOf, readSettings } from './files/targets.ts';

export interface SettingsChange extends Omit<InstallTarget, 'path'> {
  changed: boolean;
  /** What it holds, if not the hooks. */
  kind?: ExtraChange['kind'];
}

export interface Planned extends InstallTarget, SettingsChange {
  bytes: Buffer | null;
  before: HostSettings;
  after: HostSettings;
}

/** The team's entries come on top of the clone's, and for Codex they take their place. */
export const levelsOf = (level: Level): Level[] => (level === 'shared' ? ['clone', 'shared'] : [level]);

/** Every file is read and checked before any is written, so that a broken one stops the whole run. */
export function plan(
  project: Project,
  hosts: HostName[],
  level: Level,
  change: (settings: HostSettings, target: InstallTarget) => HostSettings,
): Planned[] {
  const targets = hosts.flatMap((host) =>
    (host === 'claude' ? levelsOf(level) : [level]).map((at) => installTargetOf(project, host, at)),
  );
  return targets.map((target) => {
    const { bytes, settings: before } = readSettings(target);
    const after = change(before, target);
    return { ...target, bytes, before, after, changed: !sameSettings(before, after) };
  });
}

export const isShared = (settings: HostSettings): boolean => registrationsAt(settings, 'shared').length > 0;

export const summary = ({ host, level, file, changed, kind }: SettingsChange): SettingsChange => ({
  host,
  level,
  file,
  changed,
  kind,
});

/** Where a settings file is kept as gate found it. */
export const originalOf = (project: Project, { host, level, path }: InstallTarget): string =>
  join(installFolderOf(project, level), 'before-install', `${host}-${basename(path)}`);
