import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath } from '../gate/base/repo/paths.ts';
import type { Project } from '../gate/base/repo/project.ts';
import { readBytes, removeFile, removeIfEmpty } from '../gate/base/state/disk.ts';
import type { Level } from '../hooks/protocol/hook-table.ts';
import { INSTALLED } from '../hooks/protocol/installs.ts';
import { gateRegistrations } from '../hooks/registrations.ts';
import { planRemoval, writeExtras } from './extras/plan.ts';
import { setExcluded } from './files/exclude.ts';
import { replaceFile } from './files/replace.ts';
import { parseSettings, printSettings, sameSettings, withGate, withoutGate } from './files/settings.ts';
import { installFolderOf, LEVELS } from './files/targets.ts';
import { isShared, levelsOf, originalOf, type Planned, plan, type SettingsChange, summary } from './plan.ts';
import type { HostInstaller } from './protocol/installer.ts';

/** Puts back the very bytes that were there before, if nothing else has changed since. */
function restore(project: Project, change: Planned): void {
  const { host, level, file, path, bytes, after } = change;
  const original = readBytes(originalOf(project, change));
  const undone =
    original && withoutGate(withGate(parseSettings(original, file), host.hooks.groups(project, level), []), LEVELS);
  if (original && undone && sameSettings(undone, after)) {
    replaceFile(path, original);
  } else if (Object.keys(after).length > 0 || original) {
    replaceFile(path, printSettings(after, bytes));
  } else {
    removeFile(realPath(path));
    removeIfEmpty(dirname(path));
  }
}

export function uninstall(project: Project, hosts: HostInstaller[], level: Level, purge: boolean): SettingsChange[] {
  const planned = plan(project, hosts, level, (settings) => withoutGate(settings, levelsOf(level)));
  const extras = planRemoval(project, hosts, level);
  const folder = installFolderOf(project, level);
  writeExtras(project, extras);
  for (const change of planned) {
    if (change.changed) restore(project, change);
    const unmarked = removeFile(join(folder, INSTALLED, change.host.name));
    if (gateRegistrations(change.after).length === 0) removeFile(originalOf(project, change));
    if (level !== 'user') setExcluded(project, change.host.settings.cloneFile, false);
    // Without the mark, the team's entries do nothing in this clone.
    change.changed ||= unmarked && isShared(change.after);
  }
  if (purge) rmSync(folder, { recursive: true, force: true });
  return [...planned, ...extras].map(summary);
}
