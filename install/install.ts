import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../gate/base/errors/errors.ts';
import { worktreeFiles } from '../gate/base/repo/git/async/files.ts';
import type { Project } from '../gate/base/repo/project.ts';
import { writeAtomic } from '../gate/base/state/disk.ts';
import type { Context } from '../gate/record/model/context.ts';
import type { Mode } from '../gate/record/model/policy.ts';
import { updateLocal } from '../gate/record/policy/local.ts';
import { strayKey } from '../hooks/codex/settings.ts';
import { gateRegistrations, type Level } from '../hooks/protocol/hook-table.ts';
import type { HostName } from '../hooks/protocol/host.ts';
import { cloneFile, INSTALLED, isMarked, mainRoot } from '../hooks/protocol/installs.ts';
import { planExtras, writeExtras } from './extras/plan.ts';
import { serverFile, serverIn, serverTargets } from './extras/server.ts';
import { setExcluded } from './files/exclude.ts';
import { groupsFor } from './files/registration.ts';
import { replaceFile } from './files/replace.ts';
import { printSettings, registrationsAt, withGate, withoutGate } from './files/settings.ts';
import { installFolderOf, installTargetOf, readSettings } from './files/targets.ts';
import { missingCodexFolders } from './files/worktrees.ts';
import { isShared, levelsOf, originalOf, type Planned, plan, type SettingsChange, summary } from './plan.ts';
import { copyRuntime, staleRuntime } from './runtime.ts';
import { shareMode } from './shared-mode.ts';

function planInstall(project: Project, hosts: HostName[], level: Level): Planned[] {
  if (level === 'shared' && !project.git)
    throw new InputError('--shared writes files to commit, and this is not a git repository', 'Run `git init` first.');
  if (level === 'shared' && mainRoot(project) !== project.root)
    throw new InputError("the hosts read the main worktree's settings", `Run this in ${mainRoot(project)}.`);
  return plan(project, hosts, level, (settings, { host, level: at, file }) => {
    const stray = host === 'codex' ? strayKey(settings) : undefined;
    if (stray)
      throw new InputError(
        `${file} has the top-level key "${stray}", for which Codex drops the whole file`,
        'Remove it and try again.',
      );
    // The team's Codex hooks run this clone's runtime, so a teammate's install leaves the committed file alone.
    if (host === 'codex' && at === 'clone' && isShared(settings)) return withoutGate(settings, ['clone']);
    return withGate(settings, groupsFor(project, host, at), levelsOf(at));
  });
}

/** What `install` would change. It writes nothing. */
export function checkInstall(
  project: Project,
  hosts: HostName[],
  level: Level,
  mcp: boolean,
): { settings: SettingsChange[]; runtime: boolean } {
  const folder = installFolderOf(project, level);
  return {
    settings: [...planInstall(project, hosts, level), ...planExtras(project, hosts, level, mcp)].map(summary),
    runtime: staleRuntime(folder).length > 0 || !hosts.every((host) => isMarked(folder, host)),
  };
}

export function install(
  { project, policy }: Context,
  hosts: HostName[],
  level: Level,
  { mode, mcp = false }: { mode?: Mode; mcp?: boolean },
): SettingsChange[] {
  const planned = planInstall(project, hosts, level);
  const extras = planExtras(project, hosts, level, mcp);
  const folder = installFolderOf(project, level);
  if (mode && level === 'shared') shareMode(project, mode);
  copyRuntime(folder);
  if (mode) {
    updateLocal(project.state, (local) => {
      local.mode = level === 'shared' ? undefined : { value: mode, over: policy.config.mode };
    });
  }
  for (const change of planned) {
    const { host, path, bytes, before, after, changed } = change;
    if (level !== 'user' && (host === 'codex' || change.level === 'clone'))
      setExcluded(project, cloneFile(host), !isShared(after));
    if (bytes && gateRegistrations(before).length === 0) writeAtomic(originalOf(project, change), bytes);
    if (changed) replaceFile(path, printSettings(after, bytes));
    writeAtomic(join(folder, INSTALLED, host), '');
  }
  if (level !== 'user' && hosts.includes('codex'))
    for (const missing of missingCodexFolders(project)) mkdirSync(missing);
  writeExtras(project, extras);
  return [...planned, ...extras].map(summary);
}

/** Those of the clone's own settings files that git tracks, where no ignore rule can hide a change. */
export async function trackedSettings(project: Project, hosts: HostName[], mcp: boolean): Promise<string[]> {
  const own = hosts.filter(
    (host) => registrationsAt(readSettings(installTargetOf(project, host, 'clone')).settings, 'clone').length > 0,
  );
  const served = hosts.filter(
    (host) => mcp && serverTargets(project, host, 'clone').some((target) => serverIn(target).author === 'clone'),
  );
  const files = [...own.map(cloneFile), ...served.map(serverFile)];
  if (!project.git || files.length === 0) return [];
  return worktreeFiles(mainRoot(project), 'tracked', files).catch(() => []);
}
