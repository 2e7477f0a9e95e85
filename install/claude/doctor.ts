import { join } from 'node:path';
import type { Project } from '../../gate/base/repo/project.ts';
import { isOn } from '../../gate/base/repo/startup-files.ts';
import { readBytes } from '../../gate/base/state/disk.ts';
import { recordOf } from '../../gate/base/text/json.ts';
import {
  CLAUDE_SETTINGS,
  claudeFolder,
  claudeHome,
  claudeStateFile,
  HOOK_SWITCHES,
  managedFiles,
  managedFolder,
  OFF_IN_SHELL,
  OFF_VARIABLES,
  remoteSettingsFile,
} from '../../hooks/claude/settings.ts';
import { settingsOf } from '../../hooks/protocol/hook-table.ts';
import { mainRoot } from '../../hooks/protocol/installs.ts';
import { startFolder } from '../files/folders.ts';
import { type Check, check } from '../protocol/check.ts';

const read = (path: string): Record<string, unknown> => settingsOf(readBytes(path)) ?? {};

/** The file that makes this key turn hooks off. The first value decides, but lists add up. */
function switchedBy(files: string[], key: string, turnsOff: (value: unknown) => boolean): string | undefined {
  const setting = files.filter((file) => read(file)[key] !== undefined);
  const deciding = setting.find((file) => turnsOff(read(file)[key]) || !Array.isArray(read(file)[key]));
  return deciding && turnsOff(read(deciding)[key]) ? deciding : undefined;
}

export function examineSettings(project: Project, managedAt = managedFolder()): Check[] {
  const managed = managedFiles(managedAt);
  const user = join(claudeHome(), 'settings.json');
  const starts = [startFolder(project), project.root];
  const own = [
    ...starts
      .flatMap((start) => [claudeFolder(project, start), start])
      .map((at) => join(at, '.claude/settings.local.json')),
    ...starts.map((at) => join(at, '.claude/settings.json')),
  ];
  const off = (file: string, name: string, status: Check['status'] = 'fail'): Check => {
    const fix = [user, claudeStateFile(), ...own].includes(file) ? 'Remove that key.' : 'Ask your administrator.';
    return check('claude hooks', status, `${file} sets ${name}, so Claude Code runs none of gate's hooks. ${fix}`);
  };
  const keys = Object.entries(HOOK_SWITCHES).flatMap(([key, turnsOff]) => {
    const file = switchedBy(key === 'disableAllHooks' ? [...managed, ...own, user] : managed, key, turnsOff);
    if (file) return off(file, key);
    // That copy counts only while the person is signed in to the organisation.
    return turnsOff(read(remoteSettingsFile())[key]) ? off(remoteSettingsFile(), key, 'warn') : [];
  });
  // In a project's settings these have no effect.
  const variables = OFF_VARIABLES.flatMap((name) => {
    const file = [...managed, user, claudeStateFile()].find((path) => isOn(recordOf(read(path).env)[name]));
    return file ? off(file, name) : [];
  });
  const inShell = OFF_IN_SHELL.filter((name) => isOn(process.env[name])).map((name) =>
    check('claude hooks', 'fail', `${name} is set in this shell, so Claude Code runs none of gate's hooks. Unset it.`),
  );
  return [...keys, ...variables, ...inShell];
}

export const isDeclined = (project: Project): boolean =>
  CLAUDE_SETTINGS.some((file) =>
    [settingsOf(readBytes(join(mainRoot(project), file)))?.disabledMcpjsonServers].flat().includes('gate'),
  );
