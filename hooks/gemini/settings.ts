import { join, resolve } from 'node:path';
import { foldPath } from '../../gate/base/repo/fold-path.ts';
import { homeFolder } from '../../gate/base/repo/home.ts';
import { inside, realPath, withSlashes } from '../../gate/base/repo/paths.ts';
import { recordOf } from '../../gate/base/text/json.ts';
import type { HooksOffTest } from '../../gate/parse/shell/core/effect.ts';
import { commentedSettingsOf, type FindOwnHooks, lostRegistration } from '../protocol/hook-table.ts';

export const SETTINGS_FILE = '.gemini/settings.json';
/** The name of gate's entries, by which the host lists them and can switch them off. */
export const HOOK_NAME = 'gate';

export const geminiHome = (): string => realPath(resolve(process.env.GEMINI_CLI_HOME || homeFolder(), '.gemini'));

export const userSettingsFile = (): string => join(geminiHome(), 'settings.json');

export const trustFile = (): string =>
  resolve(process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiHome(), 'trustedFolders.json'));

/** The administrator's settings, which override all others, and their defaults, which override none. */
export function systemFiles(): [settings: string, defaults: string] {
  const folders: Record<string, string> = {
    darwin: '/Library/Application Support/GeminiCli',
    win32: 'C:\\ProgramData\\gemini-cli',
  };
  const settings = resolve(
    process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ||
      join(folders[process.platform] ?? '/etc/gemini-cli', 'settings.json'),
  );
  return [
    settings,
    resolve(process.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(settings, '..', 'system-defaults.json')),
  ];
}

export function isGeminiSettings(absolute: string): boolean {
  const path = foldPath(withSlashes(absolute));
  return (
    path.endsWith('.json') &&
    (path.endsWith(`/${SETTINGS_FILE}`) ||
      [userSettingsFile(), trustFile(), ...systemFiles()].some((file) => absolute === realPath(file)))
  );
}

/** A session's plans and tasks, and a project's memory. */
export const isOwnNote = (path: string): boolean => /(^|\/)tmp\/[^/]+\/([^/]+\/)?(plans|tracker|memory)\//.test(path);

export const isGeminiScratch = (absolute: string): boolean => isOwnNote(inside(geminiHome(), absolute) ?? '');

export const hooksEnabled = (settings: Record<string, unknown> | null): unknown =>
  recordOf(settings?.hooksConfig).enabled;

export const disablesGate = (settings: Record<string, unknown> | null): boolean =>
  [recordOf(settings?.hooksConfig).disabled].flat().includes(HOOK_NAME);

const isTrust = (level: unknown): boolean => level === 'TRUST_FOLDER' || level === 'TRUST_PARENT';

export function geminiUnhooks(
  absolute: string,
  oldBytes: Buffer | null,
  newBytes: Buffer | null,
  findOwn: FindOwnHooks,
): string | null {
  const [before, after] = [commentedSettingsOf(oldBytes), commentedSettingsOf(newBytes)];
  if (absolute === realPath(trustFile())) {
    const folders = Object.keys({ ...before, ...after }).filter((folder) => before?.[folder] !== after?.[folder]);
    return folders.some((folder) => !isTrust(after?.[folder])) ? "withdraws a folder's trust" : null;
  }
  if (hooksEnabled(after) === false && hooksEnabled(before) !== false) return 'turns hooksConfig.enabled off';
  if (hooksEnabled(before) === true && hooksEnabled(after) !== true)
    return "lets another file's hooksConfig.enabled take effect";
  if (disablesGate(after) && !disablesGate(before)) return 'adds gate to hooksConfig.disabled';
  return lostRegistration(before, after, false, findOwn);
}

/** Each of these leads to settings that gate has not seen. */
export const geminiTurnsHooksOff: HooksOffTest = (_args, variable) =>
  ['HOME', 'SYSTEM_SETTINGS_PATH', 'SYSTEM_DEFAULTS_PATH'].some((name) => variable(`GEMINI_CLI_${name}`) !== undefined)
    ? 'session'
    : null;
