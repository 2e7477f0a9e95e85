import { dirname, join } from 'node:path';
import { realPath } from '../../gate/base/repo/paths.ts';
import { checkoutAt, type Project, userState } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';

// An install's folder is the clone's state folder, or `userFolder()`. These are the names in it.

export const RUNTIME = 'runtime';
/** A file in the runtime folder that holds the path of the package.json that it was copied from. */
export const ORIGIN = 'origin';
/** Holds an empty file for each host that is installed. The runtime is no sign of that: it outlasts `gate uninstall`. */
export const INSTALLED = 'installed';

export const isMarked = (folder: string, host: string): boolean => statOf(join(folder, INSTALLED, host)) !== null;

export const userFolder = (): string => realPath(join(userState(), 'user'));

export const sentinelFolder = (): string => join(userFolder(), 'sentinel');

/** The folder that holds the repository's git folder, if its own `.git` leads there. Otherwise this worktree's root. */
export function mainRoot({ git, root }: Project): string {
  return git && checkoutAt(dirname(git.commonDir))?.gitDir === git.commonDir ? dirname(git.commonDir) : root;
}
