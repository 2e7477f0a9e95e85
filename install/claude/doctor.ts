import { join } from 'node:path';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes } from '../../gate/base/state/disk.ts';
import { CLAUDE_SETTINGS, claudeHome } from '../../hooks/claude/settings.ts';
import { settingsOf } from '../../hooks/protocol/hook-table.ts';
import { mainRoot } from '../../hooks/protocol/installs.ts';
import { type Check, check } from '../protocol/check.ts';

export function examineSettings(project: Project): Check[] {
  const roots = [project.root, mainRoot(project)];
  const files = [
    ...CLAUDE_SETTINGS.flatMap((file) => roots.map((root) => join(root, file))),
    join(claudeHome(), 'settings.json'),
  ];
  const deciding = files.find((path) => settingsOf(readBytes(path))?.disableAllHooks !== undefined);
  const off = deciding !== undefined && settingsOf(readBytes(deciding))?.disableAllHooks;
  return off ? [check('claude hooks', 'fail', `${deciding} sets disableAllHooks. Remove that key.`)] : [];
}

export const isDeclined = (project: Project): boolean =>
  CLAUDE_SETTINGS.some((file) =>
    [settingsOf(readBytes(join(mainRoot(project), file)))?.disabledMcpjsonServers].flat().includes('gate'),
  );
