import { join } from 'node:path';
import { InputError } from '../../gate/base/errors/errors.ts';
import { realPath } from '../../gate/base/repo/paths.ts';
import { nameOf } from '../../gate/base/repo/place.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes, statOf } from '../../gate/base/state/disk.ts';
import type { EntryKind, Level } from '../../hooks/protocol/hook-table.ts';
import { userFolder } from '../../hooks/protocol/installs.ts';
import type { HostInstaller, HostSettings } from '../protocol/installer.ts';
import { hookFolders, startFolder } from './folders.ts';
import { formatOf, registrationsAt } from './settings.ts';
import { sharedRoot } from './worktrees.ts';

export const LEVELS: Level[] = ['clone', 'shared', 'user'];

/** The settings file in which one host keeps the hooks of one level. */
export interface InstallTarget {
  host: HostInstaller;
  level: Level;
  /** The folder in the clone that this file of hooks is for. */
  folder?: string;
  path: string;
  /** As the person would name it. */
  file: string;
}

/** Whether the host has a single file for `clone` and `shared`. */
export const hasOneFile = ({ hooks, settings }: HostInstaller): boolean => hooks.sharedFile === settings.cloneFile;

export const installCommand = (level: Level): string => `gate install${level === 'clone' ? '' : ` --${level}`}`;

/** Where a level keeps its runtime. */
export const installFolderOf = (project: Project, level: Level): string =>
  level === 'user' ? userFolder() : project.state.dir;

function targetIn(project: Project, host: HostInstaller, level: Level, folder: string): InstallTarget {
  const path = join(folder, level === 'shared' ? host.hooks.sharedFile : host.settings.cloneFile);
  return { host, level, folder, path, file: nameOf(project, path) };
}

/** For `clone`, this is the file of a session that starts here. */
export function installTargetOf(project: Project, host: HostInstaller, level: Level): InstallTarget {
  if (level === 'user') return { host, level, path: host.hooks.userFile(), file: host.hooks.userFile() };
  const folder = level === 'shared' ? sharedRoot(project) : host.settings.cloneFolder(project, startFolder(project));
  return targetIn(project, host, level, folder);
}

export const cloneTargets = (project: Project, host: HostInstaller): InstallTarget[] =>
  hookFolders(project, host).map((folder) => targetIn(project, host, 'clone', folder));

/** Every file of an install. Where the team's file is also the clone's, the team's entries take the place of the clone's. */
export function installTargets(project: Project, host: HostInstaller, level: Level): InstallTarget[] {
  if (level === 'clone') return cloneTargets(project, host);
  const target = installTargetOf(project, host, level);
  return level === 'user'
    ? [target]
    : [...cloneTargets(project, host).filter(({ path }) => path !== target.path), target];
}

export function readTarget({ path, file }: InstallTarget): Buffer | null {
  if (statOf(realPath(path))?.isDirectory()) throw new InputError(`${file} is a folder`, 'Move it away and try again.');
  return readBytes(path);
}

export function readSettings(target: InstallTarget): { bytes: Buffer | null; settings: HostSettings } {
  const bytes = readTarget(target);
  return { bytes, settings: formatOf(target.host).parse(bytes, target.file) };
}

/** Whether a level's file has entries of these kinds. One that cannot be read has none. */
export function hasEntries(project: Project, host: HostInstaller, level: Level, kinds: EntryKind[]): boolean {
  try {
    const { settings } = readSettings(installTargetOf(project, host, level));
    return kinds.some((kind) => registrationsAt(settings, kind).length > 0);
  } catch {
    return false;
  }
}
