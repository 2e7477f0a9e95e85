import { dirname, resolve } from 'node:path';
import { cached, remembered } from '../memo.ts';
import { foldPath } from './fold-path.ts';
import { homeFolder, tempFolder } from './home.ts';
import { inside, realPath, withSlashes } from './paths.ts';
import { findCheckout, type Project, userState } from './project.ts';

/**
 * - `project`: this worktree, nested repositories included
 * - `git`: this repository's `.git`, and gate's state
 * - `checkout`: another worktree or repository
 * - `scratch`: temp folders, and a host's plan and memory folders
 */
export type Zone = 'project' | 'git' | 'checkout' | 'scratch' | 'outside';

export interface Place {
  zone: Zone;
  absolute: string;
  /** The path within its worktree, which path rules match. Null when it is in no worktree of this repository. */
  relative: string | null;
}

/** What places a path: the project, and the hosts' own scratch folders. */
interface Landmarks {
  project: Project;
  hosts: { isScratch(absolute: string): boolean };
}

/** How candidates and reports spell a real path: relative to the worktree, or absolute when it lies outside. */
export const nameOf = (project: Project, absolute: string): string =>
  inside(project.root, absolute) ?? withSlashes(absolute);

export const absoluteOf = (project: Project, name: string): string => resolve(project.root, name);

/** A home folder under a temp folder is still a home, and a temp folder under home is still temp. */
export function isTemporary(absolute: string): boolean {
  const home = realPath(homeFolder());
  return [tempFolder(), '/tmp', '/var/tmp', '/var/folders', '/dev/shm'].some((folder) => {
    const temp = realPath(resolve(folder));
    return inside(temp, absolute) !== null && (inside(home, absolute) === null || inside(home, temp) !== null);
  });
}

const checkouts = new WeakMap<Project, typeof findCheckout>();

function findPlace({ project, hosts }: Landmarks, name: string): Place {
  const absolute = absoluteOf(project, name);
  const own = inside(project.root, absolute);
  const internal = [project.state.dir, project.git?.commonDir].some((dir) => dir && inside(dir, absolute) !== null);
  const users = own === null && inside(realPath(userState()), absolute) !== null;
  if (internal || users || (own !== null && /^\.git(\/|$)/.test(foldPath(own))))
    return { zone: 'git', absolute, relative: own };

  const checkout = cached(checkouts, project, () => remembered(findCheckout))(dirname(absolute));
  if (checkout && checkout.root !== project.root && checkout.commonDir === project.git?.commonDir) {
    return { zone: 'checkout', absolute, relative: inside(checkout.root, absolute) };
  }
  if (own !== null) return { zone: 'project', absolute, relative: own };
  if (hosts.isScratch(absolute) || isTemporary(absolute)) return { zone: 'scratch', absolute, relative: null };
  return { zone: checkout ? 'checkout' : 'outside', absolute, relative: null };
}

/** Several rules ask about each path, and the answer takes a walk up the folders. */
const places = new WeakMap<Project, Map<string, Place>>();

export function placeOf(context: Landmarks, name: string): Place {
  const known = cached(places, context.project, () => new Map<string, Place>());
  return cached(known, name, () => findPlace(context, name));
}
