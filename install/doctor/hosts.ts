import type { Project } from '../../gate/base/repo/project.ts';
import { localTime } from '../../gate/base/text/time.ts';
import { canonical, type Level } from '../../hooks/protocol/hook-table.ts';
import { isMarked } from '../../hooks/protocol/installs.ts';
import { HOOK_SCRIPT } from '../files/hook-script.ts';
import { registrationsAt, sameSettings, withGate } from '../files/settings.ts';
import {
  type InstallTarget,
  installCommand,
  installFolderOf,
  installTargetOf,
  LEVELS,
  readSettings,
} from '../files/targets.ts';
import { attempt, type Check, check } from '../protocol/check.ts';
import type { HostInstaller, HostSettings, TrustCheck } from '../protocol/installer.ts';
import { runCanary } from './canary.ts';
import { examineEngine } from './engine.ts';
import { examineReach } from './reach.ts';
import { examineSentinel } from './sentinel.ts';
import { examineVersion } from './version.ts';

export interface HostStatus {
  installed: boolean;
  /** The installs that guard this repository. */
  levels: Level[];
  last_called: string | null;
  trust?: string;
}

function canaryChecks(project: Project, { host, level }: InstallTarget, command: unknown): Check[] {
  const name = `${host.name} canary`;
  const problem =
    typeof command === 'string' ? runCanary(project, host, command, 'hook') : `there is no ${host.beforeEvent} hook`;
  if (problem) return [check(name, 'fail', `the canary was not denied: ${problem}. Run \`${installCommand(level)}\`.`)];
  // An older command goes to the hook alone.
  const offers = String(command).includes(HOOK_SCRIPT);
  return [
    check(name, 'ok', 'the installed command denied the canary'),
    ...(offers ? [examineEngine(project, host, installFolderOf(project, level), String(command))] : []),
  ];
}

function entriesCheck(project: Project, { host, level, file }: InstallTarget, settings: HostSettings): Check {
  const name = `${host.name} hooks`;
  const current = withGate(settings, host.hooks.groups(project, level), [level]);
  if (sameSettings(settings, current))
    return check(name, 'ok', `${level === 'shared' ? 'shared with the team' : 'installed'} in ${file}`);
  const fix = `Run \`${installCommand(level)}\`.`;
  // Whether another command still guards is for the canary to say.
  const butCommands = (of: HostSettings): string =>
    canonical(registrationsAt(of, level).map((found) => ({ ...found, handler: { ...found.handler, command: '' } })));
  return butCommands(settings) === butCommands(current)
    ? check(name, 'warn', `gate's entries in ${file} have an older command. ${fix}`)
    : check(name, 'fail', `gate's entries in ${file} are incomplete or out of date. ${fix}`);
}

function examineTarget(project: Project, target: InstallTarget, status: HostStatus, trusts: TrustCheck[]): Check[] {
  const { host, level, path, file } = target;
  const settings = readSettings(target).settings;
  const registrations = registrationsAt(settings, level);
  if (registrations.length === 0) return [];
  const checks = [entriesCheck(project, target, settings)];
  const isReadHere = path === installTargetOf(project, host, 'clone').path;
  // The team's entries guard nothing by themselves.
  if (level === 'shared' && (!isReadHere || !isMarked(project.state.dir, host.name))) return checks;
  status.installed = true;
  status.levels.push(level);
  const command = registrations.find(({ event }) => event === host.beforeEvent)?.handler.command;
  checks.push(...canaryChecks(project, target, command));
  const trust = host.doctor.examineTrust?.(project, path, registrations);
  if (trust) trusts.push(trust);
  return [...checks, ...(host.doctor.examineFile?.(project, level, file, settings) ?? [])];
}

export function examineHost(project: Project, host: HostInstaller, status: HostStatus): Check[] {
  const trusts: TrustCheck[] = [];
  const checks = LEVELS.flatMap((level) =>
    attempt(`${host.name} hooks`, () => examineTarget(project, installTargetOf(project, host, level), status, trusts)),
  );
  if (!status.levels.includes('user')) checks.push(...attempt(`${host.name} hooks`, () => examineReach(project, host)));
  checks.push(...attempt(`${host.name} sentinel`, () => examineSentinel(project, host)));
  // Two levels can share a file, and so a fault.
  const distinct = [...new Map(checks.map((found) => [found.name + found.detail, found])).values()];
  if (!status.installed && isMarked(project.state.dir, host.name)) return distinct;
  if (!status.installed)
    return [
      ...distinct,
      check(`${host.name} hooks`, 'warn', `not installed. Run \`gate install --host ${host.name}\` if you use it.`),
    ];
  // One trusted install is enough, since the user's stands in for a clone's that the host skips.
  const trust = trusts.find((found) => found.status === 'ok') ?? trusts.at(-1);
  if (trust) status.trust = trust.state;
  const called = status.last_called;
  return [
    ...distinct,
    ...(host.doctor.examineSettings?.(project) ?? []),
    ...examineVersion(host),
    ...(trust ? [check(`${host.name} trust`, trust.status, trust.detail)] : []),
    check(
      `${host.name} last call`,
      called ? 'ok' : 'warn',
      called ? localTime(Date.parse(called)) : 'never. A session that was already open needs a restart.',
    ),
  ];
}
