import { join } from 'node:path';
import { timeLeft } from '../../base/errors/deadline.ts';
import { Fault } from '../../base/errors/errors.ts';
import { buildOutputTest } from '../../base/repo/build-output.ts';
import { dirtyPaths } from '../../base/repo/content-id.ts';
import { homeFolder } from '../../base/repo/home.ts';
import { inside, realPath } from '../../base/repo/paths.ts';
import { nameOf, placeOf } from '../../base/repo/place.ts';
import { checkoutAt, findCheckout, openProject } from '../../base/repo/project.ts';
import { contentsOf } from '../../base/repo/walk.ts';
import type { Context } from '../model/context.ts';
import { CAPS } from './caps.ts';
import { looseFiles } from './loose-files.ts';

/** What git could not bring back in a folder, or in the checkout that it is part of. */
function unversionedAt(folder: string, isTooWide: (folder: string) => boolean): string[] {
  const there = openProject(folder, true);
  if (there.git && !isTooWide(there.root))
    return [...dirtyPaths(there), ...looseFiles(there, []).files].map((path) => join(there.root, path));
  const isOutput = buildOutputTest();
  return contentsOf([folder], (below) => isOutput(below) || checkoutAt(below) !== null, CAPS.besideFiles).files;
}

/** The files at risk when a program runs in these folders, of those outside the project. */
export function filesBeside(context: Context, folders: string[]): string[] {
  const { project } = context;
  const home = realPath(homeFolder());
  // Home and its hidden folders hold keys and logins, which must not be copied into a project's store unasked.
  const isTooWide = (folder: string): boolean => inside(folder, home) !== null;
  const isPrivate = (folder: string): boolean =>
    inside(home, folder)?.startsWith('.') === true && isTooWide(findCheckout(folder)?.root ?? home);
  const isBeside = (folder: string): boolean =>
    ['checkout', 'outside'].includes(placeOf(context, nameOf(project, join(folder, 'file'))).zone);
  const files = folders
    .map((folder) => realPath(folder))
    .filter((folder) => isBeside(folder) && !isTooWide(folder) && !isPrivate(folder))
    .flatMap((folder) => {
      try {
        return unversionedAt(folder, isTooWide);
      } catch (error) {
        // Another repository's trouble must not cost this one its checkpoint.
        if (error instanceof Fault && timeLeft() > 0) return [];
        throw error;
      }
    });
  return files.slice(0, CAPS.besideFiles).map((path) => nameOf(project, path));
}
