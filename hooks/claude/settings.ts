import { basename, dirname, join, resolve } from 'node:path';
import { foldPath } from '../../gate/base/repo/fold-path.ts';
import { homeFolder } from '../../gate/base/repo/home.ts';
import { inside, realPath, withSlashes } from '../../gate/base/repo/paths.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { isOn } from '../../gate/base/repo/startup-files.ts';
import { listFolder, readBytes, statOf } from '../../gate/base/state/disk.ts';
import { isRecord, recordOf } from '../../gate/base/text/json.ts';
import type { HooksOffTest } from '../../gate/parse/shell/core/effect.ts';
import { parseOptions } from '../../gate/parse/shell/core/options.ts';
import { canonical, type FindOwnHooks, lostRegistration, settingsOf } from '../protocol/hook-table.ts';

export const CLAUDE_SETTINGS = ['.claude/settings.local.json', '.claude/settings.json'];

export const claudeHome = (): string =>
  realPath(resolve(process.env.CLAUDE_CONFIG_DIR || join(homeFolder(), '.claude')));

/**
 * Claude Code goes up to the main worktree, which it finds from a linked one only if the git folder is named `.git`. It stays
 * where it started if that worktree is the home folder or another user's.
 */
export function claudeFolder({ git }: Project, started: string): string {
  if (!git) return started;
  const isLinked = git.gitDir !== git.commonDir;
  if (isLinked && basename(git.commonDir) !== '.git') return started;
  const main = isLinked ? dirname(git.commonDir) : git.root;
  const user = process.getuid?.();
  const isOwn = (name: string): boolean => user === undefined || (statOf(join(main, name))?.uid ?? user) === user;
  return main !== realPath(homeFolder()) && ['.', '.git', '.claude'].every(isOwn) ? main : started;
}

/** The file with the person's own state, whose `env` counts as the settings' does. */
export const claudeStateFile = (): string =>
  join(process.env.CLAUDE_CONFIG_DIR ? claudeHome() : homeFolder(), '.claude.json');

/** The host's copy of the settings that an organisation keeps on its server. */
export const remoteSettingsFile = (): string => join(claudeHome(), 'remote-settings.json');

export function managedFolder(): string {
  if (process.platform === 'win32') return 'C:\\Program Files\\ClaudeCode';
  return process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';
}

/** The administrator's settings. An earlier file overrides a later one. */
export function managedFiles(folder: string): string[] {
  const dropIns = join(folder, 'managed-settings.d');
  const names = listFolder(dropIns).filter((name) => /^[^.].*\.json$/.test(name));
  return [
    ...names
      .sort()
      .reverse()
      .map((name) => join(dropIns, name)),
    join(folder, 'managed-settings.json'),
  ];
}

export function isClaudeSettings(absolute: string): boolean {
  const path = foldPath(withSlashes(absolute));
  return (
    path.endsWith('.json') &&
    (/\/\.claude\/settings(\.local)?\.json$|\/managed-settings(\.d\/[^/]+)?\.json$/.test(path) ||
      [join(claudeHome(), 'settings.json'), claudeStateFile(), remoteSettingsFile()].some(
        (file) => absolute === realPath(file),
      ))
  );
}

export function isClaudeScratch(absolute: string): boolean {
  return /^(plans|todos|tasks|agent-memory|projects\/[^/]+\/memory)\//.test(inside(claudeHome(), absolute) ?? '');
}

/** The keys that keep gate's hooks from running, each with the values that do. Only the first counts outside managed settings. */
export const HOOK_SWITCHES = {
  disableAllHooks: Boolean,
  allowManagedHooksOnly: Boolean,
  strictPluginOnlyCustomization: (value: unknown) => (Array.isArray(value) ? value.includes('hooks') : Boolean(value)),
};

/** Variables that turn every hook off. */
export const OFF_VARIABLES = ['CLAUDE_CODE_SAFE_MODE', 'CLAUDE_CODE_SIMPLE'];

/** The same, with one that does so only in the environment that the host starts with. */
export const OFF_IN_SHELL = ['CLAUDE_CODE_SAFE_MODE', 'CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_RESTRICTED'];

/** Variables that decide whether the hook's `node` starts, and what it loads first. */
const HOOK_ENVIRONMENT = ['PATH', 'NODE_OPTIONS', 'CLAUDE_CODE_SHELL_PREFIX', 'GATE_ROUTE'];

/** Whether a file that this one overrides sets the key, so that this one's `false` is all that keeps hooks on. */
function isSetBelow(absolute: string, key: string, turnsOff: (value: unknown) => boolean): boolean {
  const folder = dirname(absolute);
  const managed = basename(folder) === 'managed-settings.d' ? managedFiles(dirname(folder)) : [];
  return [...managed, join(folder, 'settings.json'), join(claudeHome(), 'settings.json')].some(
    (file) => realPath(file) !== absolute && turnsOff(settingsOf(readBytes(file))?.[key]),
  );
}

export function claudeUnhooks(
  absolute: string,
  oldBytes: Buffer | null,
  newBytes: Buffer | null,
  findOwn: FindOwnHooks,
): string | null {
  const [before, after] = [settingsOf(oldBytes), settingsOf(newBytes)];
  const lost = lostRegistration(before, after, false, findOwn);
  if (lost) return lost;
  for (const [key, turnsOff] of Object.entries(HOOK_SWITCHES)) {
    if (turnsOff(after?.[key]) && !turnsOff(before?.[key])) return `sets ${key}`;
    if (before?.[key] === false && after?.[key] !== false && isSetBelow(absolute, key, turnsOff))
      return `lets another file's ${key} take effect`;
  }
  if (after?.policyHelper && canonical(after.policyHelper) !== canonical(before?.policyHelper))
    return 'sets policyHelper, a program that can turn hooks off';
  const [was, is] = [recordOf(before?.env), recordOf(after?.env)];
  const changed =
    OFF_VARIABLES.find((name) => isOn(is[name]) && !isOn(was[name])) ??
    HOOK_ENVIRONMENT.find((name) => canonical(is[name]) !== 'null' && canonical(is[name]) !== canonical(was[name]));
  if (changed) return `sets ${changed}, which decides whether gate's hook runs`;
  const malformed = isRecord(after?.hooks) && !Object.values(after.hooks).every(Array.isArray);
  return malformed && findOwn(after).length > 0 ? 'leaves its hooks malformed, so that gate would not load' : null;
}

export const claudeTurnsHooksOff: HooksOffTest = (args, variable) => {
  if (/^config set .*(disableAllHooks|CLAUDE_CODE_(SAFE_MODE|SIMPLE))/.test(args.join(' '))) return 'always';
  const { has, values } = parseOptions(args, '--settings --setting-sources --system-prompt --append-system-prompt');
  const unhooked =
    has('--safe-mode', '--bare', '--restricted') ||
    values('--setting-sources').some((sources) => !sources.includes('local')) ||
    values('--settings').some((json) => /"disableAllHooks"\s*:\s*true/.test(json)) ||
    OFF_IN_SHELL.some((name) => isOn(variable(name)));
  return unhooked ? 'session' : null;
};
