import { join } from 'node:path';
import { InputError } from '../../gate/base/errors/errors.ts';
import { realPath } from '../../gate/base/repo/paths.ts';
import { nameOf } from '../../gate/base/repo/place.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes, statOf } from '../../gate/base/state/disk.ts';
import { claudeHome } from '../../hooks/claude/settings.ts';
import { codexHome } from '../../hooks/codex/settings.ts';
import type { Level } from '../../hooks/protocol/hook-table.ts';
import type { HostName } from '../../hooks/protocol/host.ts';
import { clonePath, mainRoot, userFolder } from '../../hooks/protocol/installs.ts';
import { type HostSettings, parseSettings } from './settings.ts';

export const LEVELS: Level[] = ['clone', 'shared', 'user'];

/** The settings file in which one host keeps the hooks of one level. Codex has a single file for `clone` and `shared`. */
export interface InstallTarget {
  host: HostName;
  level: Level;
  path: string;
  /** As the person would name it. */
  file: string;
}

export const installCommand = (level: Level): string => `gate install${level === 'clone' ? '' : ` --${level}`}`;

/** Where a level keeps its runtime. */
export const installFolderOf = (project: Project, level: Level): string =>
  level === 'user' ? userFolder() : project.state.dir;

function pathOf(project: Project, host: HostName, level: Level): string {
  if (level === 'user')
    return host === 'claude' ? join(claudeHome(), 'settings.json') : join(codexHome(), 'hooks.json');
  return level === 'shared' && host === 'claude'
    ? join(mainRoot(project), '.claude', 'settings.json')
    : clonePath(project, host);
}

export function installTargetOf(project: Project, host: HostName, level: Level): InstallTarget {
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
