import { join } from 'node:path';
import { realPath } from '../../gate/base/repo/paths.ts';
import { findCheckout, openProject, type Project } from '../../gate/base/repo/project.ts';
import { listFolder, readText, statOf, writeAtomic } from '../../gate/base/state/disk.ts';
import { fileNameFor } from '../../gate/base/state/file-name.ts';
import type { Host } from '../../hooks/protocol/host.ts';
import { worktreeRoots } from './worktrees.ts';

// The folders that hold a clone's hooks. An ordinary clone has one, but some layouts need one for each place where a session starts.

/** Where the state names the folders that were written to. git knows of no subfolder, and not of every main worktree. */
export const folderNotes = ({ state }: Project, host: Host): string => join(state.dir, 'hook-folders', host.name);

export function noteFolder(project: Project, host: Host, folder: string): void {
  const note = join(folderNotes(project, host), fileNameFor(folder));
  if (!statOf(note)) writeAtomic(note, folder);
}

/** A copy of a repository has notes of folders that are not its own. */
const notedFolders = (project: Project, host: Host): string[] =>
  listFolder(folderNotes(project, host))
    .flatMap((name) => readText(join(folderNotes(project, host), name)) ?? [])
    .filter((folder) => statOf(folder) && openProject(folder, true).state.dir === project.state.dir);

/** Where a session would start: here, if that is in the project. */
export function startFolder(project: Project): string {
  const here = realPath(process.cwd());
  return project.git && findCheckout(here)?.root === project.root ? here : project.root;
}

/** The first is for a session that starts here. */
export function hookFolders(project: Project, host: Host): [string, ...string[]] {
  const here = host.settings.cloneFolder(project, startFolder(project));
  const others = worktreeRoots(project).map((root) => host.settings.cloneFolder(openProject(root, true), root));
  return [here, ...new Set([...others, ...notedFolders(project, host)].filter((folder) => folder !== here))];
}

/** Whether a session that starts in a subfolder reads no settings but that subfolder's. */
export const skipsRoot = (project: Project, host: Host): boolean =>
  project.git !== null &&
  host.settings.cloneFolder(project, join(project.root, 'subfolder')) === join(project.root, 'subfolder');
