import { join } from 'node:path';
import { linkedRoots, openProject, type Project } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { mainRoot } from '../../hooks/protocol/installs.ts';

/** In a linked worktree Codex looks for hooks only if a `.codex` folder is there, although it then reads the main one's. */
export function missingCodexFolders(project: Project): string[] {
  return linkedRoots(project)
    .filter((root) => mainRoot(openProject(root, true)) !== root)
    .map((root) => join(root, '.codex'))
    .filter((folder) => !statOf(folder));
}
