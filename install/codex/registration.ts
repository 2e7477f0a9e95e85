import type { Project } from '../../gate/base/repo/project.ts';
import type { Level } from '../../hooks/protocol/hook-table.ts';
import { INSTALLED, RUNTIME } from '../../hooks/protocol/installs.ts';
import { groupsOf, localCommand, sharedCommand } from '../files/registration.ts';
import type { Group } from '../protocol/installer.ts';

// Codex's trust is a hash of each entry. Changing anything here makes every user trust gate again.

const TOOLS = 'apply_patch|Bash|mcp__.*';

/** On Windows Codex has no sh, but git runs an alias in its own. These words mean the same to cmd and to PowerShell. */
const SHARED_ON_WINDOWS = `git -c "alias.gate-hook=!test ! -f .git/gate/${INSTALLED}/codex || node .git/gate/${RUNTIME}/hook.cjs --host codex" gate-hook`;

export function codexGroups(project: Project, level: Level): Record<string, Group> {
  const start = (event: string): Record<string, string> =>
    level === 'shared'
      ? { command: sharedCommand('codex', event, true), commandWindows: SHARED_ON_WINDOWS }
      : { command: localCommand(project, 'codex', level) };
  return { ...groupsOf(['PreToolUse', 'PostToolUse'], start, TOOLS), ...groupsOf(['SessionStart', 'Stop'], start) };
}
