import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath } from '../gate/base/repo/paths.ts';
import type { Project } from '../gate/base/repo/project.ts';
import { readBytes, removeFile, removeIfEmpty } from '../gate/base/state/disk.ts';
import { stopEngine } from '../hooks/engine/control.ts';
import type { Level } from '../hooks/protocol/hook-table.ts';
import { INSTALLED, sentinelFolder, userFolder } from '../hooks/protocol/installs.ts';
import { gateRegistrations } from '../hooks/registrations.ts';
import { removeWithFolders } from './extras/extra.ts';
import { planRemoval, writeExtras } from './extras/plan.ts';
import { setExcluded } from './files/exclude.ts';
import { folderNotes } from './files/folders.ts';
import { replaceFile } from './files/replace.ts';
import { formatOf, sameSettings, withGate, withoutGate } from './files/settings.ts';
import { hasOneFile, installFolderOf, LEVELS } from './files/targets.ts';
import { INSTALLERS } from './hosts.ts';
import { isShared, levelsOf, originalOf, type Planned, plan, type SettingsChange, summary } from './plan.ts';
import type { HostInstaller } from './protocol/installer.ts';
import { hasSentinel, sentinelSummary } from './sentinel.ts';

/** Puts back the very bytes that were there before, if nothing else has changed since. */
function restore(project: Project, change: Planned): void {
  const { host, level, file, path, bytes, after } = change;
  const original = readBytes(originalOf(project, change));
  const undone =
    original &&
    withoutGate(withGate(formatOf(host).parse(original, file), host.hooks.groups(project, level), []), LEVELS);
  if (original && undone && sameSettings(undone, after)) {
    replaceFile(path, original);
  } else if (Object.keys(after).length > 0 || original) {
    replaceFile(path, formatOf(host).print(after, bytes));
  } else {
    removeWithFolders(realPath(path));
    removeIfEmpty(dirname(path));
  }
}

function takeOut(project: Project, change: Planned): void {
  if (change.changed) restore(project, change);
  if (gateRegistrations(change.after).length === 0) removeFile(originalOf(project, change));
}

export function removeSentinel(project: Project, hosts: HostInstaller[]): SettingsChange[] {
  const planned = plan(project, hosts, 'user', (settings) => withoutGate(settings, ['sentinel']));
  for (const change of planned) takeOut(project, change);
  if (!Object.values(INSTALLERS).some((host) => hasSentinel(project, host))) {
    rmSync(sentinelFolder(), { recursive: true, force: true });
    removeIfEmpty(userFolder());
  }
  return planned.filter(({ changed }) => changed).map(sentinelSummary);
}

export function uninstall(project: Project, hosts: HostInstaller[], level: Level, purge: boolean): SettingsChange[] {
  const extras = planRemoval(
    project,
    hosts,
    level,
    Object.values(INSTALLERS).filter((host) => !hosts.includes(host)),
  );
  const sentinel = level === 'user' ? removeSentinel(project, hosts) : [];
  const planned = plan(project, hosts, level, (settings, at) => withoutGate(settings, levelsOf(at.level)));
  const folder = installFolderOf(project, level);
  writeExtras(project, extras);
  for (const host of hosts) {
    // The mark goes first, so that the sentinel puts nothing back, even if this is cut short.
    const unmarked = removeFile(join(folder, INSTALLED, host.name));
    for (const change of planned.filter((other) => other.host === host)) {
      takeOut(project, change);
      // Without the mark, the team's entries do nothing in this clone.
      change.changed ||= unmarked && hasOneFile(host) && isShared(change.after);
    }
    if (level === 'user') continue;
    for (const folders of ['', '**/']) setExcluded(project, folders + host.settings.cloneFile, false);
    rmSync(folderNotes(project, host), { recursive: true, force: true });
  }
  stopEngine(folder);
  if (purge) rmSync(folder, { recursive: true, force: true });
  return [...[...planned, ...extras].map(summary), ...sentinel];
}
