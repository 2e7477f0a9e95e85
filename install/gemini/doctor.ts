import { dirname, join, resolve } from 'node:path';
import { inside, realPath } from '../../gate/base/repo/paths.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes } from '../../gate/base/state/disk.ts';
import { recordOf } from '../../gate/base/text/json.ts';
import {
  disablesGate,
  hooksEnabled,
  SETTINGS_FILE,
  systemFiles,
  trustFile,
  userSettingsFile,
} from '../../hooks/gemini/settings.ts';
import { commentedSettingsOf } from '../../hooks/protocol/hook-table.ts';
import { startFolder } from '../files/folders.ts';
import { type Check, check } from '../protocol/check.ts';
import type { TrustCheck } from '../protocol/installer.ts';

const read = (path: string): Record<string, unknown> | null => commentedSettingsOf(readBytes(path));

export function examineSettings(project: Project): Check[] {
  const [system, defaults] = systemFiles();
  // An earlier file overrides a later one, but their lists add up.
  const files = [system, join(startFolder(project), SETTINGS_FILE), userSettingsFile(), defaults];
  const off = (file: string, setting: string): Check => {
    const fix = file === system || file === defaults ? 'Ask your administrator.' : 'Remove that.';
    return check('gemini hooks', 'fail', `${file} ${setting}, so Gemini CLI runs none of gate's hooks. ${fix}`);
  };
  const deciding = files.find((file) => hooksEnabled(read(file)) !== undefined);
  return [
    ...(deciding && hooksEnabled(read(deciding)) === false ? [off(deciding, 'sets hooksConfig.enabled to false')] : []),
    ...files.filter((file) => disablesGate(read(file))).map((file) => off(file, 'has gate in hooksConfig.disabled')),
  ];
}

/** Of several rules that cover a folder, the one with the longest path decides. */
function trustOf(folder: string): unknown {
  const [system, defaults] = systemFiles();
  const asks = [system, userSettingsFile(), defaults]
    .map((file) => recordOf(recordOf(read(file)?.security).folderTrust).enabled)
    .find((enabled) => enabled !== undefined);
  if (asks === false) return 'TRUST_FOLDER';
  return Object.entries(read(trustFile()) ?? {})
    .filter(
      ([path, rule]) => inside(realPath(resolve(rule === 'TRUST_PARENT' ? dirname(path) : path)), folder) !== null,
    )
    .sort(([a], [b]) => b.length - a.length)[0]?.[1];
}

export function examineTrust(project: Project, path: string): TrustCheck {
  const level = trustOf(startFolder(project));
  if (level === 'DO_NOT_TRUST') {
    const detail = 'the folder is marked as untrusted, so Gemini CLI runs no hooks in it. Trust it with /permissions.';
    return { state: 'project-untrusted', status: 'fail', detail };
  }
  if (level) return { state: 'trusted', status: 'ok', detail: 'the folder is trusted' };
  if (path === userSettingsFile())
    return {
      state: 'no-config',
      status: 'warn',
      detail: 'Gemini CLI runs hooks only in a folder that you trust, and will ask.',
    };
  return {
    state: 'no-config',
    status: 'warn',
    detail:
      'Gemini CLI does not trust this folder yet, so `gemini --skip-trust` is not guarded here. Start Gemini CLI here and trust the folder, or run `gate install --user --host gemini`.',
    skipsSilently: true,
  };
}
