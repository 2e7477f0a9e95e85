import type { Project } from '../gate/base/repo/project.ts';
import { findCheckout } from '../gate/base/repo/project.ts';
import { writeAtomic } from '../gate/base/state/disk.ts';
import { gateRegistrations } from '../hooks/registrations.ts';
import { setExcluded } from './files/exclude.ts';
import { noteFolder } from './files/folders.ts';
import { replaceFile } from './files/replace.ts';
import { formatOf } from './files/settings.ts';
import { isBareRoot } from './files/worktrees.ts';
import { isShared, originalOf, type Planned } from './plan.ts';

/** Whether the file names this machine, in a place where `git add` would find it. */
export const needsExcluding = (project: Project, { level, folder, after }: Planned): boolean =>
  level === 'clone' && folder !== undefined && !isShared(after) && !isBareRoot(project, folder);

/** Writes one settings file, and keeps what `gate uninstall` needs to undo that. */
export function writeHooks(project: Project, change: Planned): void {
  const { host, level, folder, path, bytes, before, after, changed } = change;
  if (level === 'clone' && folder) noteFolder(project, host, folder);
  if (folder && needsExcluding(project, change))
    setExcluded(project, `${findCheckout(folder)?.root === folder ? '' : '**/'}${host.settings.cloneFile}`, true);
  if (bytes && gateRegistrations(before).length === 0) writeAtomic(originalOf(project, change), bytes);
  if (changed) replaceFile(path, formatOf(host).print(after, bytes));
}
