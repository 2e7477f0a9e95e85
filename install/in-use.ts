import { delimiter, isAbsolute, join } from 'node:path';
import { realPath } from '../gate/base/repo/paths.ts';
import type { Project } from '../gate/base/repo/project.ts';
import { statOf } from '../gate/base/state/disk.ts';
import { isMarked, userFolder } from '../hooks/protocol/installs.ts';
import { hasEntries, LEVELS } from './files/targets.ts';
import { INSTALLERS } from './hosts.ts';
import type { HostInstaller } from './protocol/installer.ts';

function isOnPath({ shell }: HostInstaller): boolean {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const isProgram = (path: string): boolean => {
    try {
      return statOf(realPath(path))?.isFile() === true;
    } catch {
      return false;
    }
  };
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .some((folder) => endings.some((ending) => isProgram(join(folder, shell.program + ending))));
}

const hasGate = (project: Project, host: HostInstaller): boolean =>
  host.always === true ||
  [project.state.dir, userFolder()].some((folder) => isMarked(folder, host.name)) ||
  LEVELS.some((level) => hasEntries(project, host, level, [...LEVELS, 'sentinel']));

/** The hosts that gate may have been installed for. */
export const hostsWithGate = (project: Project): HostInstaller[] =>
  Object.values(INSTALLERS).filter((host) => hasGate(project, host));

/** Those, and the others that are on PATH. */
export const hostsInUse = (project: Project): HostInstaller[] =>
  Object.values(INSTALLERS).filter((host) => hasGate(project, host) || isOnPath(host));
