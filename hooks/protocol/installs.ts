import { dirname, join } from 'node:path';
import { realPath } from '../../gate/base/repo/paths.ts';
import { checkoutAt, type Project, userState } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import type { Host } from './host.ts';

// An install's folder is the clone's state folder, or `userFolder()`. These are the names in it.

export const RUNTIME = 'runtime';
/** A file in the runtime folder that holds the path of the package.json that it was copied from. */
export const ORIGIN = 'origin';
/** Holds an empty file for each host that is installed. The runtime is no sign of that: it outlasts `gate uninstall`. */
export const INSTALLED = 'installed';

export const isMarked = (folder: string, host: string): boolean => statOf(join(folder, INSTALLED, host)) !== null;

export const userFolder = (): string => realPath(join(userState(), 'user'));

/** The main worktree's root. A bare repository has none, and then this one stands in. */
export function mainRoot({ git, root }: Project): string {
  return git && checkoutAt(dirname(git.commonDir))?.gitDir === git.commonDir ? dirname(git.commonDir) : root;
}

/** The settings file that a host reads for this clone. From a linked worktree, it reads the main worktree's. */
export const clonePath = (project: Project, host: Host): string => join(mainRoot(project), host.settings.cloneFile);
