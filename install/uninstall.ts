import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath } from '../gate/project/paths.ts';
import type { Project } from '../gate/project/project.ts';
import { readBytes, removeFile, removeIfEmpty } from '../gate/state/disk.ts';
import { gateRegistrations, type Level } from '../hooks/hook-table.ts';
import type { HostName } from '../hooks/host.ts';
import { cloneFile, INSTALLED } from '../hooks/installs.ts';
import { setExcluded } from './exclude.ts';
import { planRemoval, writeExtras } from './extras/plan.ts';
import { isShared, levelsOf, originalOf, type Planned, plan, type SettingsChange, summary } from './plan.ts';
import { groupsFor } from './registration.ts';
import { replaceFile } from './replace.ts';
import { parseSettings, printSettings, sameSettings, withGate, withoutGate } from './settings.ts';
import { folderOf, LEVELS } from './targets.ts';

/** Puts back the very bytes that were there before, if nothing else has changed since. */
function restore(project: Project, change: Planned): void {
  const { host, level, file, path, bytes, after } = change;
  const original = readBytes(originalOf(project, change));
  const undone =
    original && withoutGate(withGate(parseSettings(original, file), groupsFor(project, host, level), []), LEVELS);
  if (original && undone && sameSettings(undone, after)) {
    replaceFile(path, original);
  } else if (Object.keys(after).length > 0 || original) {
    replaceFile(path, printSettings(after, bytes));
  } else {
    removeFile(realPath(path));
    removeIfEmpty(dirname(path));
  }
}

export function uninstall(project: Project, hosts: HostName[], level: Level, purge: boolean): SettingsChange[] {
  const planned = plan(project, hosts, level, (settings) => withoutGate(settings, levelsOf(level)));
  const extras = planRemoval(project, hosts, level);
  const folder = folderOf(project, level);
  writeExtras(project, extras);
  for (const change of planned) {
    if (change.changed) restore(project, change);
    const unmarked = removeFile(join(folder, INSTALLED, change.host));
    if (gateRegistrations(change.after).length === 0) removeFile(originalOf(project, change));
    if (level !== 'user') setExcluded(project, cloneFile(change.host), false);
    // Without the mark, the team's entries do nothing in this clone.
    change.changed ||= unmarked && isShared(change.after);
  }
  if (purge) rmSync(folder, { recursive: true, force: true });
  return [...planned, ...extras].map(summary);
}
