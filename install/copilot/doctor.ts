import { join, resolve } from 'node:path';
import { inside, realPath } from '../../gate/base/repo/paths.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes } from '../../gate/base/state/disk.ts';
import {
  copilotHome,
  PROJECT_SETTINGS,
  trustedIn,
  USER_SETTINGS,
  userHooksFile,
} from '../../hooks/copilot/settings.ts';
import { commentedSettingsOf, type Level } from '../../hooks/protocol/hook-table.ts';
import { type Check, check } from '../protocol/check.ts';
import type { TrustCheck } from '../protocol/installer.ts';

const read = (path: string): Record<string, unknown> | null => commentedSettingsOf(readBytes(path));
const userFiles = (): string[] => USER_SETTINGS.map((name) => join(copilotHome(), name));

const switchedOff = (file: string): Check =>
  check(
    'copilot hooks',
    'fail',
    `${file} sets disableAllHooks, so Copilot CLI does not run gate's hooks. Remove that key.`,
  );

export function examineSettings({ root }: Project): Check[] {
  const files = [...PROJECT_SETTINGS.map((name) => join(root, name)), ...userFiles()];
  const deciding = files.find((file) => read(file)?.disableAllHooks !== undefined);
  const listing = files.filter((file) => Object.keys(read(file)?.disabledHooks ?? []).length > 0);
  return [
    ...(deciding && read(deciding)?.disableAllHooks ? [switchedOff(deciding)] : []),
    ...listing.map((file) => check('copilot hooks', 'warn', `${file} has disabledHooks. See that none is gate's.`)),
  ];
}

export const examineFile = (
  _project: Project,
  _level: Level,
  file: string,
  settings: Record<string, unknown>,
): Check[] => (settings.disableAllHooks ? [switchedOff(file)] : []);

export function examineTrust({ root }: Project, path: string): TrustCheck {
  if (path === userHooksFile()) return { state: 'trusted', status: 'ok', detail: 'your own hooks run in every folder' };
  const trusted = userFiles().flatMap((file) => trustedIn(read(file)));
  if (trusted.some((folder) => inside(realPath(resolve(folder)), root) !== null))
    return { state: 'trusted', status: 'ok', detail: 'the folder is trusted' };
  return {
    state: 'project-untrusted',
    status: 'warn',
    detail:
      'Copilot CLI does not trust this folder yet, so `copilot -p` is not guarded here. Start Copilot CLI here and have it remember the folder, or run `gate install --user --host copilot`.',
    skipsSilently: true,
  };
}
