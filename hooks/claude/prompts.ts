import { join } from 'node:path';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes } from '../../gate/base/state/disk.ts';
import { recordOf } from '../../gate/base/text/json.ts';
import { settingsOf } from '../protocol/hook-table.ts';
import { recordsOf, stringOf } from '../protocol/transcript-text.ts';
import { CLAUDE_SETTINGS, claudeFolder, claudeHome, managedFiles, managedFolder } from './settings.ts';

/**
 * The modes in which `ask` is measured to stop any call for the person. A call that touches `.git`, `.claude` or the like is
 * run by `bypassPermissions`, and put to a model by `auto` and `plan`, although the hook asked. `dontAsk` shows no prompt.
 */
const PROMPTING_MODES = ['default', 'acceptEdits'];

/** Whether these settings have a hook that is given each prompt first, and may answer it. */
const answersPrompts = (settings: Record<string, unknown> | null): boolean =>
  recordsOf(recordOf(settings?.hooks).PermissionRequest).length > 0;

function settingsInForce(project: Project): string[] {
  const started = process.env.CLAUDE_PROJECT_DIR || project.root;
  const folders = [...new Set([started, claudeFolder(project, started)])];
  return [
    ...folders.flatMap((folder) => CLAUDE_SETTINGS.map((file) => join(folder, file))),
    join(claudeHome(), 'settings.json'),
    ...managedFiles(managedFolder()),
  ];
}

export function promptsPerson(event: unknown, project: Project): boolean {
  const { hook_event_name: name, permission_mode: mode } = recordOf(event);
  if (name === 'PreSkillShellCommand' || !PROMPTING_MODES.includes(stringOf(mode) ?? 'default')) return false;
  try {
    // Most calls are not held, so a file is parsed only if it has the word.
    return !settingsInForce(project)
      .map(readBytes)
      .some((bytes) => bytes?.includes('PermissionRequest') && answersPrompts(settingsOf(bytes)));
  } catch {
    return false;
  }
}
