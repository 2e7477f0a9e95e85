import { join } from 'node:path';
import { readBook } from '../gate/candidate/book.ts';
import type { Context } from '../gate/context.ts';
import { explainError } from '../gate/errors.ts';
import { readLedger } from '../gate/ledger/ledger.ts';
import { describeOff } from '../gate/policy/local.ts';
import { git } from '../gate/project/git.ts';
import type { Project } from '../gate/project/project.ts';
import { readBytes } from '../gate/state/disk.ts';
import { lastBeat } from '../gate/state/heartbeat.ts';
import { isWritable } from '../gate/state/state.ts';
import { count } from '../gate/text/printable.ts';
import { CLAUDE_SETTINGS, claudeHome } from '../hooks/claude/settings.ts';
import { strayKey } from '../hooks/codex/settings.ts';
import { codexTrust, type Trust } from '../hooks/codex-trust.ts';
import { type Level, settingsOf } from '../hooks/hook-table.ts';
import { HOST_NAMES, type HostName } from '../hooks/host.ts';
import { isMarked, mainRoot } from '../hooks/installs.ts';
import { standingWarnings } from '../hooks/notices.ts';
import { runCanary } from './canary.ts';
import { examineGuide, examineServers } from './extras/examine.ts';
import { groupsFor } from './registration.ts';
import { staleRuntime } from './runtime.ts';
import { registrationsAt, type Settings, sameSettings, withGate } from './settings.ts';
import { folderOf, installCommand, LEVELS, readSettings, type Target, targetOf } from './targets.ts';
import { missingCodexFolders } from './worktrees.ts';

export interface Check {
  name: string;
  status: 'ok' | 'warn' | 'fail';
  detail: string;
}

export interface HostStatus {
  installed: boolean;
  /** The installs that guard this repository. */
  levels: Level[];
  last_called: string | null;
  trust?: Trust;
}

export interface Diagnosis {
  ok: boolean;
  /** The mode really in force: `off` while the switch is off. */
  mode: string;
  hosts: Record<string, HostStatus>;
  checks: Check[];
}

const check = (name: string, status: Check['status'], detail: string): Check => ({ name, status, detail });

const REVIEW = 'Start Codex here and trust them at "Hooks need review", or in /hooks.';
const TRUST: Record<Trust, [Check['status'], string]> = {
  trusted: ['ok', 'the hooks are trusted'],
  'no-config': ['warn', `the hooks are not trusted yet, and Codex has no config. If you use it: ${REVIEW}`],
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

function canaryCheck(project: Project, { host, level }: Target, command: unknown): Check {
  const problem = typeof command === 'string' ? runCanary(project, command) : 'there is no PreToolUse hook';
  return problem
    ? check(`${host} canary`, 'fail', `the canary was not denied: ${problem}. Run \`${installCommand(level)}\`.`)
    : check(`${host} canary`, 'ok', 'the installed command denied the canary');
}

function examineCodex(project: Project, { level, file }: Target, settings: Settings): Check[] {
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

function examineTarget(project: Project, target: Target, status: HostStatus): Check[] {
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

function examineHost(project: Project, host: HostName, status: HostStatus): Check[] {
  const checks = LEVELS.flatMap((level) =>
    attempt(`${host} hooks`, () => examineTarget(project, targetOf(project, host, level), status)),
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
    ...(status.trust ? [check('codex trust', ...TRUST[status.trust])] : []),
    check(
      `${host} last call`,
      called ? 'ok' : 'warn',
      called ?? 'never. A session that was already open needs a restart.',
    ),
  ];
}

function examineState(project: Project): Check[] {
  if (!isWritable(project.state))
    return [check('state', 'fail', `${project.state.dir} cannot be written. Check its permissions.`)];
  readBook(project.state);
  let records = 0;
  const { damaged } = readLedger(project.state, 0, () => records++);
  const detail = `${project.state.dir}, with ${count(records, 'ledger record')}`;
  return [
    check(
      'state',
      damaged > 0 ? 'warn' : 'ok',
      damaged > 0 ? `${detail} and ${count(damaged, 'damaged line')}, which readers skip` : detail,
    ),
  ];
}

function examineGit(project: Project): Check[] {
  if (!project.git)
    return [check('git', 'warn', 'this is not a git repository, so only the files that a command names are followed')];
  git(project.root, ['rev-parse', '--git-dir']);
  return [];
}

function examineRuntime(project: Project, level: Level): Check[] {
  const stale = staleRuntime(folderOf(project, level));
  return stale.length > 0
    ? [check('runtime', 'warn', `${stale.join(', ')} missing or not this package's. Run \`${installCommand(level)}\`.`)]
    : [];
}

/** A check that throws has found something too. */
function attempt(name: string, examine: () => Check[]): Check[] {
  try {
    return examine();
  } catch (error) {
    return [check(name, 'fail', explainError(error))];
  }
}

export function diagnose(context: Context): Diagnosis {
  const { project, policy } = context;
  const hosts: Record<string, HostStatus> = {};
  const hostChecks = HOST_NAMES.flatMap((host) => {
    const status = { installed: false, levels: [], last_called: lastBeat(project.state, host)?.toISOString() ?? null };
    hosts[host] = status;
    return [
      ...attempt(`${host} hooks`, () => examineHost(project, host, status)),
      ...attempt(`${host} mcp`, () => examineServers(project, host)),
    ];
  });
  const levels = Object.values(hosts).flatMap((status) => status.levels);
  const runtimes = new Set(levels.map((level): Level => (level === 'user' ? 'user' : 'clone')));
  const checks = [
    policy.off
      ? check('mode', 'warn', `${describeOff(policy.local)}. \`gate on\` returns it to ${policy.mode}.`)
      : check('mode', 'ok', `${policy.mode}, from ${policy.modeSource}`),
    ...policy.broken.map(({ message }) => check('policy', 'fail', message)),
    ...standingWarnings(context).map((warning) => check('policy', 'warn', warning.replace(/^gate: /, ''))),
    ...(runtimes.size > 0
      ? [...runtimes].flatMap((level) => attempt('runtime', () => examineRuntime(project, level)))
      : [check('install', 'fail', 'gate is not installed here. Run `gate install`.')]),
    ...hostChecks,
    ...attempt('guide', () => examineGuide(project)),
    ...attempt('git', () => examineGit(project)),
    ...attempt('state', () => examineState(project)),
  ];
  return { ok: checks.every(({ status }) => status !== 'fail'), mode: policy.off ? 'off' : policy.mode, hosts, checks };
}
