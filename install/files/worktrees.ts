import { join, resolve } from 'node:path';
import { readConfig } from '../../gate/base/repo/git/config.ts';
import { checkoutAt, linkedRoots, type Project } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { mainRoot } from '../../hooks/protocol/installs.ts';

/** The main worktree of a submodule is named only in its config. That of `--separate-git-dir` is named nowhere. */
function configuredRoot(project: Project): string[] {
  const { git, root, worktree } = project;
  const named = git && worktree && mainRoot(project) === root ? readConfig(root).get('core.worktree') : undefined;
  const checkout = git && named ? checkoutAt(resolve(git.commonDir, named)) : null;
  return checkout && checkout.commonDir === git?.commonDir ? [checkout.root] : [];
}

export const worktreeRoots = (project: Project): string[] => [
  ...new Set([project.root, mainRoot(project), ...configuredRoot(project), ...linkedRoots(project)]),
];

/** Whether the folder has a `.git` and yet is no worktree, like the one that holds a `.bare` and the worktrees. */
export function isBareRoot({ git }: Project, folder: string): boolean {
  if (!git || checkoutAt(folder)?.gitDir !== git.commonDir) return false;
  // An ordinary clone is told without git, which may be what is broken.
  return !statOf(join(folder, '.git', 'index')) && readConfig(folder).isOn('core.bare');
}

/** The worktree in which the team's files are written, to be committed. */
export const sharedRoot = (project: Project): string =>
  isBareRoot(project, mainRoot(project)) ? project.root : mainRoot(project);
