import type { Project } from '../../gate/base/repo/project.ts';
import { isNewer } from '../../gate/base/version.ts';
import type { Level } from '../../hooks/protocol/hook-table.ts';
import { groupsOf, localCommand, sharedCommand } from '../files/registration.ts';
import { versionOnPath } from '../protocol/host-version.ts';
import type { Group } from '../protocol/installer.ts';

const TOOLS = 'Write|Edit|MultiEdit|NotebookEdit|Bash|Monitor|PowerShell|ExitWorktree|WebFetch|mcp__.*';

/** A version before this opens a dialog at every start if its settings name the event. */
export const SKILL_EVENT_SINCE = '2.1.332';

const hasSkillEvent = (): boolean => !isNewer(SKILL_EVENT_SINCE, versionOnPath('claude') ?? SKILL_EVENT_SINCE);

export function claudeGroups(project: Project, level: Level): Record<string, Group> {
  // Claude Code skips the committed file when it starts in a subfolder, so the clone's own file does all the guarding.
  if (level === 'shared')
    return groupsOf(['SessionStart'], (event) => ({ command: sharedCommand('claude', event, false) }));
  const start = (): Record<string, string> => ({ command: localCommand(project, 'claude', level) });
  return {
    ...groupsOf(['PreToolUse', 'PostToolUse', 'PostToolUseFailure'], start, TOOLS),
    ...groupsOf(hasSkillEvent() ? ['PreSkillShellCommand'] : [], start),
    ...groupsOf(['SessionStart', 'Stop'], start),
  };
}
