import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../gate/base/errors/errors.ts';
import { worktreeFiles } from '../gate/base/repo/git/async/files.ts';
import type { Project } from '../gate/base/repo/project.ts';
import { writeAtomic } from '../gate/base/state/disk.ts';
import type { Context } from '../gate/record/model/context.ts';
import type { Level } from '../hooks/protocol/hook-table.ts';
import { INSTALLED, isMarked, mainRoot } from '../hooks/protocol/installs.ts';
import { gateRegistrations } from '../hooks/registrations.ts';
import { type Choices, keepChoices, shareChoices } from './choices.ts';
import { planExtras, writeExtras } from './extras/plan.ts';
import { serverIn, serverTargets } from './extras/server.ts';
import { setExcluded } from './files/exclude.ts';
import { replaceFile } from './files/replace.ts';
import { printSettings, registrationsAt, withGate, withoutGate } from './files/settings.ts';
import { hasOneFile, installFolderOf, installTargetOf, readSettings } from './files/targets.ts';
import { isShared, levelsOf, originalOf, type Planned, plan, type SettingsChange, summary } from './plan.ts';
import type { HostInstaller } from './protocol/installer.ts';
import { copyRuntime, staleRuntime } from './runtime.ts';

function planInstall(project: Project, hosts: HostInstaller[], level: Level): Planned[] {
  if (level === 'shared' && !project.git)
    throw new InputError('--shared writes files to commit, and this is not a git repository', 'Run `git init` first.');
  if (level === 'shared' && mainRoot(project) !== project.root)
    throw new InputError("the hosts read the main worktree's settings", `Run this in ${mainRoot(project)}.`);
  return plan(project, hosts, level, (settings, { host, level: at, file }) => {
    host.hooks.requireLoadable?.(settings, file);
    // The team's hooks run this clone's runtime, so a teammate's install leaves the committed file alone.
    if (hasOneFile(host) && at === 'clone' && isShared(settings)) return withoutGate(settings, ['clone']);
    return withGate(settings, host.hooks.groups(project, at), levelsOf(at));
  });
}

/** What `install` would change. It writes nothing. */
export function checkInstall(
  project: Project,
  hosts: HostInstaller[],
  level: Level,
  mcp: boolean,
): { settings: SettingsChange[]; runtime: boolean } {
  const folder = installFolderOf(project, level);
  return {
    settings: [...planInstall(project, hosts, level), ...planExtras(project, hosts, level, mcp)].map(summary),
    runtime: staleRuntime(folder).length > 0 || !hosts.every((host) => isMarked(folder, host.name)),
  };
}

export function install(
  context: Context,
  hosts: HostInstaller[],
  level: Level,
  { mcp = false, ...choices }: Choices & { mcp?: boolean },
): SettingsChange[] {
  const { project } = context;
  const planned = planInstall(project, hosts, level);
  const extras = planExtras(project, hosts, level, mcp);
  const folder = installFolderOf(project, level);
  if (level === 'shared') shareChoices(project, choices);
  copyRuntime(folder);
  keepChoices(context, choices, level === 'shared');
  for (const change of planned) {
    const { host, path, bytes, before, after, changed } = change;
    if (level !== 'user' && (hasOneFile(host) || change.level === 'clone'))
      setExcluded(project, host.settings.cloneFile, !isShared(after));
    if (bytes && gateRegistrations(before).length === 0) writeAtomic(originalOf(project, change), bytes);
    if (changed) replaceFile(path, printSettings(after, bytes));
    writeAtomic(join(folder, INSTALLED, host.name), '');
  }
  if (level !== 'user')
    for (const missing of hosts.flatMap(({ hooks }) => hooks.missingWorktreeFolders?.(project) ?? []))
      mkdirSync(missing);
  writeExtras(project, extras);
  return [...planned, ...extras].map(summary);
}

/** Those of the clone's own settings files that git tracks, where no ignore rule can hide a change. */
export async function trackedSettings(project: Project, hosts: HostInstaller[], mcp: boolean): Promise<string[]> {
  const own = hosts.filter(
    (host) => registrationsAt(readSettings(installTargetOf(project, host, 'clone')).settings, 'clone').length > 0,
  );
  const served = hosts.filter(
    (host) => mcp && serverTargets(project, host, 'clone').some((target) => serverIn(target).author === 'clone'),
  );
  const files = [...own.map(({ settings }) => settings.cloneFile), ...served.map(({ server }) => server.projectFile)];
  if (!project.git || files.length === 0) return [];
  return worktreeFiles(mainRoot(project), 'tracked', files).catch(() => []);
}
