import type { Project } from '../../gate/base/repo/project.ts';
import type { Level } from '../../hooks/protocol/hook-table.ts';
import { groupsOf, localCommand, sharedCommand, sharedOnWindows } from '../files/registration.ts';
import type { Group } from '../protocol/installer.ts';

// Codex's trust is a hash of each entry. Changing anything here makes every user trust gate again.

const TOOLS = 'apply_patch|Bash|mcp__.*';

export function codexGroups(project: Project, level: Level): Record<string, Group> {
  const start = (event: string): Record<string, string> =>
    level === 'shared'
      ? { command: sharedCommand('codex', event, true), commandWindows: sharedOnWindows('codex') }
      : { command: localCommand(project, 'codex', level) };
  return { ...groupsOf(['PreToolUse', 'PostToolUse'], start, TOOLS), ...groupsOf(['SessionStart', 'Stop'], start) };
}
