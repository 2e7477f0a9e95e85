import { gemini } from '../../hooks/gemini/host.ts';
import { HOOK_NAME, SETTINGS_FILE, userSettingsFile } from '../../hooks/gemini/settings.ts';
import { SHELL_TOOL, WRITE_TOOLS } from '../../hooks/gemini/tools.ts';
import type { EntryKind } from '../../hooks/protocol/hook-table.ts';
import { COMMENTED_SETTINGS } from '../files/commented-settings.ts';
import { ENDLESS_SECONDS, failingClosed, groupsFor, TIMEOUT_SECONDS } from '../files/registration.ts';
import { measuredAt } from '../protocol/host-version.ts';
import type { HostInstaller } from '../protocol/installer.ts';
import { examineSettings, examineTrust } from './doctor.ts';

const EVENTS = {
  toolEvents: ['BeforeTool', 'AfterTool'],
  tools: `^(${[SHELL_TOOL, ...WRITE_TOOLS, 'web_fetch', 'mcp_.*'].join('|')})$`,
  otherEvents: ['SessionStart', 'BeforeAgent', 'AfterAgent'],
};

/** As it loads its settings, the host puts in any `$name` that its environment or a `.env` file has. It leaves this form alone. */
const unexpanded = (command: string): string =>
  command.replace(/(?<="|case )\$(hook|dir|gate_reply)\b/g, (_, name) => `\${${name}-}`);

function handler(event: string, command: string, kind: EntryKind): Record<string, unknown> {
  const isBefore = event === gemini.beforeEvent;
  return {
    name: HOOK_NAME,
    type: 'command',
    command: unexpanded(isBefore ? failingClosed(gemini, command, kind) : command),
    timeout: 1000 * (isBefore ? ENDLESS_SECONDS : TIMEOUT_SECONDS),
  };
}

export const geminiInstaller: HostInstaller = {
  ...gemini,
  hooks: {
    sharedFile: SETTINGS_FILE,
    userFile: userSettingsFile,
    groups: groupsFor('gemini', handler, EVENTS),
    handler,
    format: COMMENTED_SETTINGS,
    inEachWorktree: true,
  },
  doctor: {
    canary: { tool: SHELL_TOOL, denies: ({ decision }) => decision === 'block' },
    needs: measuredAt('0.72.0'),
    examineSettings,
    examineTrust,
  },
  notices: {},
};
