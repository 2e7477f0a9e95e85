import type { Project } from '../../gate/base/repo/project.ts';
import { isMarked, userFolder } from '../../hooks/protocol/installs.ts';
import { gateRegistrations } from '../../hooks/registrations.ts';
import { skipsRoot } from '../files/folders.ts';
import { cloneTargets, installTargetOf, readSettings } from '../files/targets.ts';
import { type Check, check } from '../protocol/check.ts';
import type { HostInstaller } from '../protocol/installer.ts';
import { hasSentinel } from '../sentinel.ts';

/** What no install for a clone can mend. The sentinel does only if the host loads the hooks that it adds without a restart. */
function subfolderWarning(project: Project, host: HostInstaller): string[] {
  const reloads = host.hooks.reloadMs !== undefined;
  if (!skipsRoot(project, host) || (reloads && hasSentinel(project, host))) return [];
  const fix = reloads ? '--sentinel' : `--user --host ${host.name}`;
  return [
    `In this repository ${host.title} reads only the settings of the folder where it starts, so a session in a subfolder or a new worktree is not guarded. \`gate install ${fix}\` covers those.`,
  ];
}

/** The sessions that a clone's install leaves unguarded, each with its fix. */
export function reachWarnings(project: Project, host: HostInstaller): string[] {
  if (isMarked(userFolder(), host.name)) return [];
  const target = installTargetOf(project, host, 'clone');
  const trust = host.doctor.examineTrust?.(project, target.path, gateRegistrations(readSettings(target).settings));
  return [...subfolderWarning(project, host), ...(trust?.skipsSilently ? [trust.detail] : [])];
}

/** The places in an installed clone where a session would find no hooks. The user's install has none. */
export function examineReach(project: Project, host: HostInstaller): Check[] {
  if (!isMarked(project.state.dir, host.name)) return [];
  const lacking = cloneTargets(project, host).flatMap((target, index): Check[] => {
    if (gateRegistrations(readSettings(target).settings).some(({ event }) => event === host.beforeEvent)) return [];
    const where = index === 0 ? 'here' : `in ${target.folder}`;
    const detail = `a session that starts ${where} reads ${target.file}, which lacks gate's hooks. Run \`gate install\`.`;
    return [index === 0 ? check(`${host.name} hooks`, 'fail', detail) : check(`${host.name} worktree`, 'warn', detail)];
  });
  return [
    ...lacking,
    ...subfolderWarning(project, host).map((detail) => check(`${host.name} worktree`, 'warn', detail)),
  ];
}
