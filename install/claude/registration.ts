import type { Project } from '../../gate/base/repo/project.ts';
import type { Level } from '../../hooks/protocol/hook-table.ts';
import { groupsOf, localCommand, sharedCommand } from '../files/registration.ts';
import type { Group } from '../protocol/installer.ts';

const TOOLS = 'Write|Edit|MultiEdit|NotebookEdit|Bash|Monitor|PowerShell|WebFetch|mcp__.*';

export function claudeGroups(project: Project, level: Level): Record<string, Group> {
  // Claude Code skips the committed file when it starts in a subfolder, so the clone's own file does all the guarding.
  if (level === 'shared')
    return groupsOf(['SessionStart'], (event) => ({ command: sharedCommand('claude', event, false) }));
  const start = (): Record<string, string> => ({ command: localCommand(project, 'claude', level) });
  return {
    ...groupsOf(['PreToolUse', 'PostToolUse', 'PostToolUseFailure'], start, TOOLS),
    ...groupsOf(['SessionStart', 'Stop'], start),
  };
}
