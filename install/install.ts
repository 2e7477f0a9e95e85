import { mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../gate/base/errors/errors.ts';
import { worktreeFiles } from '../gate/base/repo/git/async/files.ts';
import { ancestors, realPath } from '../gate/base/repo/paths.ts';
import { nameOf } from '../gate/base/repo/place.ts';
import type { Project } from '../gate/base/repo/project.ts';
import { removeFile, statOf, writeAtomic } from '../gate/base/state/disk.ts';
import type { Context } from '../gate/record/model/context.ts';
import { NO_ENGINE } from '../hooks/engine/control.ts';
import type { Level } from '../hooks/protocol/hook-table.ts';
import { INSTALLED, isMarked } from '../hooks/protocol/installs.ts';
import { gateRegistrations } from '../hooks/registrations.ts';
import { type Choices, keepChoices, shareChoices } from './choices.ts';
import { planExtras, writeExtras } from './extras/plan.ts';
import { serverIn, serverTargets } from './extras/server.ts';
import { setExcluded } from './files/exclude.ts';
import { registrationsAt, withGate, withoutGate } from './files/settings.ts';
import { cloneTargets, hasOneFile, installFolderOf, installTargetOf, readSettings } from './files/targets.ts';
import { isBareRoot, sharedRoot } from './files/worktrees.ts';
import { isShared, levelsOf, type Planned, plan, type SettingsChange, summary } from './plan.ts';
import type { HostInstaller } from './protocol/installer.ts';
import { copyRuntime, staleRuntime, staleSentinel } from './runtime.ts';
import { planSentinel, sentinelSummary, writeSentinel } from './sentinel.ts';
import { needsExcluding, writeHooks } from './write-hooks.ts';

/** What is installed besides the hooks. */
export interface Additions {
  mcp?: boolean;
  sentinel?: boolean;
  /** Left out, it stays as the last install had it. */
  engine?: boolean;
}

const isGitFolder = (folder: string): boolean =>
  ['HEAD', 'objects', 'refs'].every((name) => statOf(join(folder, name)));

function requirePlace(project: Project, level: Level): void {
  const bare = new InputError(
    'this is a bare repository, with no files to work on',
    'Run this in one of its worktrees.',
  );
  if (level !== 'user' && !project.git && [...ancestors(project.root)].some(isGitFolder)) throw bare;
  if (level !== 'shared') return;
  if (!project.git)
    throw new InputError('--shared writes files to commit, and this is not a git repository', 'Run `git init` first.');
  if (isBareRoot(project, project.root)) throw bare;
  if (sharedRoot(project) !== project.root)
    throw new InputError("the hosts read the main worktree's settings", `Run this in ${sharedRoot(project)}.`);
}

function requireFolderFor(path: string, file: string): void {
  const nearest = [...ancestors(dirname(path))].find(statOf);
  if (nearest && statOf(realPath(nearest))?.isFile())
    throw new InputError(`${nearest} is a file, so ${file} cannot be made`, 'Move it away and try again.');
}

function planInstall(project: Project, hosts: HostInstaller[], level: Level): Planned[] {
  requirePlace(project, level);
  return plan(project, hosts, level, (settings, { host, level: at, path, file }) => {
    requireFolderFor(path, file);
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
  { mcp = false, sentinel = false, engine }: Additions,
): { settings: SettingsChange[]; runtime: boolean } {
  const folder = installFolderOf(project, level);
  const stale = [...staleRuntime(folder), ...(sentinel ? staleSentinel() : [])];
  return {
    settings: [
      ...[...planInstall(project, hosts, level), ...planExtras(project, hosts, level, mcp)].map(summary),
      ...planSentinel(project, sentinel ? hosts : []).map(sentinelSummary),
    ],
    runtime:
      stale.length > 0 ||
      engine === (statOf(join(folder, NO_ENGINE)) !== null) ||
      !hosts.every((host) => isMarked(folder, host.name)),
  };
}

export function install(
  context: Context,
  hosts: HostInstaller[],
  level: Level,
  { mcp = false, sentinel = false, engine, ...choices }: Choices & Additions,
): SettingsChange[] {
  const { project } = context;
  const planned = planInstall(project, hosts, level);
  const extras = planExtras(project, hosts, level, mcp);
  // Only to stop at a broken file. The plan that counts is made last, since a clone in the home folder shares that file.
  planSentinel(project, sentinel ? hosts : []);
  const folder = installFolderOf(project, level);
  if (level === 'shared') shareChoices(project, choices);
  if (engine) removeFile(join(folder, NO_ENGINE));
  if (engine === false) writeAtomic(join(folder, NO_ENGINE), '');
  copyRuntime(folder);
  keepChoices(context, choices, level === 'shared');
  for (const host of hosts) {
    const own = planned.filter((change) => change.host === host);
    for (const change of own) writeHooks(project, change);
    writeAtomic(join(folder, INSTALLED, host.name), '');
    if (level === 'user') continue;
    if (!own.some((change) => needsExcluding(project, change))) setExcluded(project, host.settings.cloneFile, false);
    for (const missing of host.hooks.missingWorktreeFolders?.(project) ?? []) mkdirSync(missing);
  }
  writeExtras(project, extras);
  return [
    ...[...planned, ...extras].map(summary),
    ...writeSentinel(project, planSentinel(project, sentinel ? hosts : [])),
  ];
}

/** Those of the clone's own settings files that git tracks, where no ignore rule can hide a change. */
export async function trackedSettings(project: Project, hosts: HostInstaller[], mcp: boolean): Promise<string[]> {
  if (!project.git) return [];
  const paths = hosts
    .flatMap((host) => [
      ...cloneTargets(project, host).filter(
        (target) => registrationsAt(readSettings(target).settings, 'clone').length > 0,
      ),
      ...(mcp ? serverTargets(project, host, 'clone').filter((target) => serverIn(target).author === 'clone') : []),
    ])
    .map(({ path }) => path);
  const tracked = await Promise.all(
    paths.map((path) => worktreeFiles(dirname(path), 'tracked', [basename(path)]).catch(() => [])),
  );
  return paths.filter((_, index) => tracked[index]?.length).map((path) => nameOf(project, path));
}

/** For each host that runs only the hooks that the person has trusted, and had trusted gate's as they were before: what to do. */
export function lapsedTrust(project: Project, hosts: HostInstaller[], level: Level): string[] {
  return hosts.flatMap((host) => {
    const target = installTargetOf(project, host, level);
    const trust = host.doctor.examineTrust?.(project, target.path, gateRegistrations(readSettings(target).settings));
    return trust?.lapsed ? `One step is left: ${trust.detail}` : [];
  });
}
