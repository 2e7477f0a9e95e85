import { join } from 'node:path';
import { InputError } from '../../gate/base/errors/errors.ts';
import { realPath } from '../../gate/base/repo/paths.ts';
import { nameOf } from '../../gate/base/repo/place.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes, statOf } from '../../gate/base/state/disk.ts';
import { claudeHome } from '../../hooks/claude/settings.ts';
import { codexHome } from '../../hooks/codex/settings.ts';
import { clonePath, mainRoot, userFolder } from '../../hooks/installs.ts';
import type { Level } from '../../hooks/protocol/hook-table.ts';
import type { HostName } from '../../hooks/protocol/host.ts';
import { parseSettings, type Settings } from './settings.ts';

export const LEVELS: Level[] = ['clone', 'shared', 'user'];

/** The settings file in which one host keeps the hooks of one level. Codex has a single file for `clone` and `shared`. */
export interface Target {
  host: HostName;
  level: Level;
  path: string;
  /** As the person would name it. */
  file: string;
}

export const installCommand = (level: Level): string => `gate install${level === 'clone' ? '' : ` --${level}`}`;

/** Where a level keeps its runtime. */
export const folderOf = (project: Project, level: Level): string =>
  level === 'user' ? userFolder() : project.state.dir;

function pathOf(project: Project, host: HostName, level: Level): string {
  if (level === 'user')
    return host === 'claude' ? join(claudeHome(), 'settings.json') : join(codexHome(), 'hooks.json');
  return level === 'shared' && host === 'claude'
    ? join(mainRoot(project), '.claude', 'settings.json')
    : clonePath(project, host);
}

export function targetOf(project: Project, host: HostName, level: Level): Target {
  const path = pathOf(project, host, level);
  return { host, level, path, file: level === 'user' ? path : nameOf(project, path) };
}

export function readTarget({ path, file }: Target): Buffer | null {
  if (statOf(realPath(path))?.isDirectory()) throw new InputError(`${file} is a folder`, 'Move it away and try again.');
  return readBytes(path);
}

export function readSettings(target: Target): { bytes: Buffer | null; settings: Settings } {
  const bytes = readTarget(target);
  return { bytes, settings: parseSettings(bytes, target.file) };
}
