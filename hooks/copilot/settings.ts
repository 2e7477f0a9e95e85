import { join, resolve } from 'node:path';
import { foldPath } from '../../gate/base/repo/fold-path.ts';
import { homeFolder } from '../../gate/base/repo/home.ts';
import { inside, realPath, withSlashes } from '../../gate/base/repo/paths.ts';
import type { HooksOffTest } from '../../gate/parse/shell/core/effect.ts';
import {
  canonical,
  commentedSettingsOf,
  type FindOwnHooks,
  lostRegistration,
  settingsOf,
} from '../protocol/hook-table.ts';

export const HOOKS_FILE = '.github/hooks/gate.json';
/** An earlier file overrides a later one. */
export const PROJECT_SETTINGS = ['.github/copilot/settings.local.json', '.github/copilot/settings.json'];
export const USER_SETTINGS = ['settings.json', 'config.json'];

export const copilotHome = (): string => realPath(resolve(process.env.COPILOT_HOME || join(homeFolder(), '.copilot')));

export const userHooksFile = (): string => join(copilotHome(), 'hooks', 'gate.json');

export function isCopilotSettings(absolute: string): boolean {
  const path = foldPath(withSlashes(absolute));
  return (
    path.endsWith('.json') &&
    ([HOOKS_FILE, ...PROJECT_SETTINGS].some((name) => path.endsWith(`/${name}`)) ||
      [userHooksFile(), ...USER_SETTINGS.map((name) => join(copilotHome(), name))].some(
        (file) => absolute === realPath(file),
      ))
  );
}

/** A session's plan, and the folder that it is given for files of its own. */
export const isSessionFile = (path: string): boolean => /(^|\/)session-state\/[^/]+\/(plan\.md$|files\/)/.test(path);

export const isCopilotScratch = (absolute: string): boolean => isSessionFile(inside(copilotHome(), absolute) ?? '');

export const trustedIn = (settings: Record<string, unknown> | null): string[] =>
  [settings?.trustedFolders ?? []].flat().filter((folder) => typeof folder === 'string');

export function copilotUnhooks(
  _absolute: string,
  oldBytes: Buffer | null,
  newBytes: Buffer | null,
  findOwn: FindOwnHooks,
): string | null {
  const lost = lostRegistration(settingsOf(oldBytes), settingsOf(newBytes), false, findOwn);
  if (lost) return lost;
  const [before, after] = [commentedSettingsOf(oldBytes), commentedSettingsOf(newBytes)];
  if (after?.disableAllHooks && !before?.disableAllHooks) return 'sets disableAllHooks';
  if (before?.disableAllHooks === false && after?.disableAllHooks !== false)
    return "lets another file's disableAllHooks take effect";
  if (after?.disabledHooks && canonical(after.disabledHooks) !== canonical(before?.disabledHooks))
    return 'changes disabledHooks';
  if (findOwn(before).length > 0 && (after?.version ?? 1) !== 1)
    return 'gives it a version that the host does not load';
  return trustedIn(before).some((folder) => !trustedIn(after).includes(folder)) ? "withdraws a folder's trust" : null;
}

/** With another home the host trusts no folder, and so runs none of its hooks. */
export const copilotTurnsHooksOff: HooksOffTest = (args, variable) =>
  variable('COPILOT_HOME') !== undefined || args.some((arg) => /^--config-dir(=|$)/.test(arg)) ? 'session' : null;
