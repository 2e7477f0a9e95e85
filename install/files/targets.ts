import { join } from 'node:path';
import { InputError } from '../../gate/base/errors/errors.ts';
import { realPath } from '../../gate/base/repo/paths.ts';
import { nameOf } from '../../gate/base/repo/place.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes, statOf } from '../../gate/base/state/disk.ts';
import type { Level } from '../../hooks/protocol/hook-table.ts';
import { clonePath, mainRoot, userFolder } from '../../hooks/protocol/installs.ts';
import type { HostInstaller } from '../protocol/installer.ts';
import { type HostSettings, parseSettings } from './settings.ts';

export const LEVELS: Level[] = ['clone', 'shared', 'user'];

/** The settings file in which one host keeps the hooks of one level. */
export interface InstallTarget {
  host: HostInstaller;
  level: Level;
  path: string;
  /** As the person would name it. */
  file: string;
}

/** Whether the host has a single file for `clone` and `shared`. The team's entries then take the place of the clone's. */
export const hasOneFile = ({ hooks, settings }: HostInstaller): boolean => hooks.sharedFile === settings.cloneFile;

export const installCommand = (level: Level): string => `gate install${level === 'clone' ? '' : ` --${level}`}`;

/** Where a level keeps its runtime. */
export const installFolderOf = (project: Project, level: Level): string =>
  level === 'user' ? userFolder() : project.state.dir;

function pathOf(project: Project, host: HostInstaller, level: Level): string {
  if (level === 'user') return host.hooks.userFile();
  return level === 'shared' ? join(mainRoot(project), host.hooks.sharedFile) : clonePath(project, host);
}

export function installTargetOf(project: Project, host: HostInstaller, level: Level): InstallTarget {
  const path = pathOf(project, host, level);
  return { host, level, path, file: level === 'user' ? path : nameOf(project, path) };
}

export function readTarget({ path, file }: InstallTarget): Buffer | null {
  if (statOf(realPath(path))?.isDirectory()) throw new InputError(`${file} is a folder`, 'Move it away and try again.');
  return readBytes(path);
}

export function readSettings(target: InstallTarget): { bytes: Buffer | null; settings: HostSettings } {
  const bytes = readTarget(target);
  return { bytes, settings: parseSettings(bytes, target.file) };
}
