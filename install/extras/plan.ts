import { join } from 'node:path';
import type { Project } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import type { Level } from '../../hooks/protocol/hook-table.ts';
import { setExcluded } from '../files/exclude.ts';
import { hasEntries } from '../files/targets.ts';
import type { HostInstaller } from '../protocol/installer.ts';
import { adding, type ExtraChange, removing } from './extra.ts';
import { guideExtras } from './guide.ts';
import { serverExtra, serverIn, serverTargets } from './server.ts';

function serverChanges(project: Project, host: HostInstaller, level: Level): ExtraChange[] {
  return serverTargets(project, host, level).flatMap((target, index) => {
    if (level !== 'shared' || index === 0) return adding(project, serverExtra(project, target));
    // A linked worktree gets the team's entry from git, and its own would be in the way.
    const own = removing(project, serverExtra(project, { ...target, level: 'clone' }));
    return own.changed ? own : [];
  });
}

/** Reads and checks every file, and writes none. */
export function planExtras(project: Project, hosts: HostInstaller[], level: Level, mcp: boolean): ExtraChange[] {
  return [
    ...(mcp ? hosts.flatMap((host) => serverChanges(project, host, level)) : []),
    ...(level === 'shared' ? guideExtras(project, hosts).map((extra) => adding(project, extra)) : []),
  ];
}

/** `others` are the hosts that stay. */
export function planRemoval(
  project: Project,
  hosts: HostInstaller[],
  level: Level,
  others: HostInstaller[],
): ExtraChange[] {
  const servers = hosts.flatMap((host) =>
    serverTargets(project, host, level).map((target, index) =>
      serverExtra(project, index === 0 ? target : { ...target, level: 'clone' }),
    ),
  );
  const needsGuide = (host: HostInstaller): boolean =>
    host.guide.skill
      ? statOf(join(project.root, host.guide.skill)) !== null
      : hasEntries(project, host, 'shared', ['shared']);
  const isLast = !others.some(needsGuide);
  return [...servers, ...(level === 'shared' ? guideExtras(project, hosts, isLast) : [])]
    .map((extra) => removing(project, extra))
    .filter(({ changed }) => changed);
}

/** A file with this clone's own entry is kept out of `git status`, as the hooks' files are. */
export function writeExtras(project: Project, changes: ExtraChange[]): void {
  for (const { write } of changes) write();
  for (const host of new Set(
    changes.flatMap(({ kind, level, host }) => (kind === 'mcp' && level !== 'user' ? host : [])),
  )) {
    const own = serverTargets(project, host, 'clone').some((target) => serverIn(target).author === 'clone');
    if (host.server) setExcluded(project, host.server.projectFile, own);
  }
}
