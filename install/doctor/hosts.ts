import { join } from 'node:path';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes } from '../../gate/base/state/disk.ts';
import { localTime } from '../../gate/base/text/time.ts';
import { CLAUDE_SETTINGS, claudeHome } from '../../hooks/claude/settings.ts';
import { strayKey } from '../../hooks/codex/settings.ts';
import { codexTrust, type Trust } from '../../hooks/codex/trust.ts';
import { type Level, settingsOf } from '../../hooks/protocol/hook-table.ts';
import type { HostName } from '../../hooks/protocol/host.ts';
import { isMarked, mainRoot } from '../../hooks/protocol/installs.ts';
import { groupsFor } from '../files/registration.ts';
import { type HostSettings, registrationsAt, sameSettings, withGate } from '../files/settings.ts';
import { type InstallTarget, installCommand, installTargetOf, LEVELS, readSettings } from '../files/targets.ts';
import { missingCodexFolders } from '../files/worktrees.ts';
import { runCanary } from './canary.ts';
import { attempt, type Check, check } from './check.ts';
import { examineVersion } from './version.ts';

export interface HostStatus {
  installed: boolean;
  /** The installs that guard this repository. */
  levels: Level[];
  last_called: string | null;
  trust?: Trust;
}

const REVIEW = 'Start Codex here and trust them at "Hooks need review", or in /hooks.';
const TRUST: Record<Trust, [Check['status'], string]> = {
  trusted: ['ok', 'the hooks are trusted'],
  'no-config': ['warn', 'Codex has no config yet. If you use it, start it here and accept "Hooks need review".'],
  'project-untrusted': ['fail', `the folder is not trusted, so Codex runs none of its hooks. ${REVIEW}`],
  untrusted: ['fail', `the hooks are not trusted, so Codex skips them without a word. ${REVIEW}`],
  modified: ['fail', `the hooks were modified after they were trusted, so Codex skips them. ${REVIEW}`],
  disabled: ['fail', 'a hook is disabled. Enable it in /hooks.'],
  'feature-off': ['fail', 'hooks are turned off. Remove `hooks = false` from [features] in config.toml.'],
  unreadable: ['fail', "Codex's config.toml is not valid TOML. Correct it."],
};

function claudeSwitchedOff(project: Project): Check[] {
  const roots = [project.root, mainRoot(project)];
  const files = [
    ...CLAUDE_SETTINGS.flatMap((file) => roots.map((root) => join(root, file))),
    join(claudeHome(), 'settings.json'),
  ];
  const deciding = files.find((path) => settingsOf(readBytes(path))?.disableAllHooks !== undefined);
  const off = deciding !== undefined && settingsOf(readBytes(deciding))?.disableAllHooks;
  return off ? [check('claude hooks', 'fail', `${deciding} sets disableAllHooks. Remove that key.`)] : [];
}

function canaryCheck(project: Project, { host, level }: InstallTarget, command: unknown): Check {
  const problem = typeof command === 'string' ? runCanary(project, command) : 'there is no PreToolUse hook';
  return problem
    ? check(`${host} canary`, 'fail', `the canary was not denied: ${problem}. Run \`${installCommand(level)}\`.`)
    : check(`${host} canary`, 'ok', 'the installed command denied the canary');
}

function examineCodex(project: Project, { level, file }: InstallTarget, settings: HostSettings): Check[] {
  const stray = strayKey(settings);
  const folders = level === 'user' ? [] : missingCodexFolders(project);
  return [
    ...(stray
      ? [check('codex hooks', 'fail', `Codex drops ${file} because of its top-level key "${stray}". Remove it.`)]
      : []),
    ...folders.map((folder) =>
      check(
        'codex worktree',
        'warn',
        `Codex runs no hooks in that worktree until ${folder} exists. Run \`gate install\`.`,
      ),
    ),
  ];
}

function examineTarget(project: Project, target: InstallTarget, status: HostStatus): Check[] {
  const { host, level, path, file } = target;
  const name = `${host} hooks`;
  const settings = readSettings(target).settings;
  const registrations = registrationsAt(settings, level);
  if (registrations.length === 0) return [];
  const checks = [
    sameSettings(settings, withGate(settings, groupsFor(project, host, level), [level]))
      ? check(name, 'ok', `${level === 'shared' ? 'shared with the team' : 'installed'} in ${file}`)
      : check(
          name,
          'fail',
          `gate's entries in ${file} are incomplete or out of date. Run \`${installCommand(level)}\`.`,
        ),
  ];
  // The team's entries guard nothing by themselves.
  if (level === 'shared' && (host === 'claude' || !isMarked(project.state.dir, host))) return checks;
  status.installed = true;
  status.levels.push(level);
  const command = registrations.find(({ event }) => event === 'PreToolUse')?.handler.command;
  checks.push(canaryCheck(project, target, command));
  if (host === 'claude') return checks;
  const trust = codexTrust(project, path, registrations);
  // One trusted install is enough, since the user's stands in for a clone's that Codex skips.
  if (status.trust !== 'trusted') status.trust = trust;
  return [...checks, ...examineCodex(project, target, settings)];
}

export function examineHost(project: Project, host: HostName, status: HostStatus): Check[] {
  const checks = LEVELS.flatMap((level) =>
    attempt(`${host} hooks`, () => examineTarget(project, installTargetOf(project, host, level), status)),
  );
  // Two levels can share a file, and so a fault.
  const distinct = [...new Map(checks.map((found) => [found.name + found.detail, found])).values()];
  if (!status.installed)
    return [
      ...distinct,
      check(`${host} hooks`, 'warn', `not installed. Run \`gate install --host ${host}\` if you use it.`),
    ];
  const called = status.last_called;
  return [
    ...distinct,
    ...(host === 'claude' ? claudeSwitchedOff(project) : []),
    ...examineVersion(host),
    ...(status.trust ? [check('codex trust', ...TRUST[status.trust])] : []),
    check(
      `${host} last call`,
      called ? 'ok' : 'warn',
      called ? localTime(Date.parse(called)) : 'never. A session that was already open needs a restart.',
    ),
  ];
}
