import { copilot } from '../../hooks/copilot/host.ts';
import { HOOKS_FILE, userHooksFile } from '../../hooks/copilot/settings.ts';
import { SHELL_TOOLS, WRITE_TOOLS } from '../../hooks/copilot/tools.ts';
import type { EntryKind } from '../../hooks/protocol/hook-table.ts';
import { ENDLESS_SECONDS, failingClosed, groupsFor, sharedOnWindows, TIMEOUT_SECONDS } from '../files/registration.ts';
import { parseSettings, printSettings } from '../files/settings.ts';
import { measuredAt } from '../protocol/host-version.ts';
import type { HostInstaller, SettingsFormat } from '../protocol/installer.ts';
import { examineFile, examineSettings, examineTrust } from './doctor.ts';

/** With their names in this case, the events come with their names in them. */
const EVENTS = {
  toolEvents: ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'],
  tools: [...SHELL_TOOLS, ...WRITE_TOOLS, 'WebFetch', 'web_fetch', '.*-.*'].join('|'),
  otherEvents: ['SessionStart', 'UserPromptSubmit', 'Stop'],
};

function handler(event: string, command: string, kind: EntryKind): Record<string, unknown> {
  const isBefore = event === copilot.beforeEvent;
  return {
    type: 'command',
    command: isBefore ? failingClosed(copilot, command, kind) : command,
    ...(kind === 'shared' && { powershell: sharedOnWindows('copilot') }),
    timeout: isBefore ? ENDLESS_SECONDS : TIMEOUT_SECONDS,
  };
}

/** The version is no setting of the person's, so a file that has nothing else is deleted. */
const VERSIONED: SettingsFormat = {
  parse(bytes, file) {
    const { version: _, ...settings } = parseSettings(bytes, file);
    return settings;
  },
  print: (settings, like) => printSettings({ version: 1, ...settings }, like),
};

export const copilotInstaller: HostInstaller = {
  ...copilot,
  hooks: {
    sharedFile: HOOKS_FILE,
    userFile: userHooksFile,
    groups: groupsFor('copilot', handler, EVENTS),
    handler,
    format: VERSIONED,
    inEachWorktree: true,
  },
  doctor: {
    canary: { denies: ({ permissionDecision }) => permissionDecision === 'deny' },
    needs: measuredAt('1.0.102'),
    examineFile,
    examineSettings,
    examineTrust,
  },
  notices: {},
};
