import { isOn } from '../../gate/base/repo/startup-files.ts';
import { opencode } from '../../hooks/opencode/host.ts';
import { NO_PLUGINS, OFF_VARIABLES, PLUGIN_FILE, userPluginFile } from '../../hooks/opencode/settings.ts';
import { SHELL_TOOL } from '../../hooks/opencode/tools.ts';
import { isMarked, userFolder } from '../../hooks/protocol/installs.ts';
import { groupsFor, TIMEOUT_SECONDS } from '../files/registration.ts';
import { type Check, check } from '../protocol/check.ts';
import { measuredAt } from '../protocol/host-version.ts';
import type { HostInstaller } from '../protocol/installer.ts';
import { PLUGIN_FORMAT } from './plugin-file.ts';

const EVENTS = {
  toolEvents: ['PreToolUse', 'PostToolUse'],
  // An MCP tool has an underscore after its server's name.
  tools: `^(${SHELL_TOOL}|write|edit|webfetch|.*_.*)$`,
  otherEvents: ['SessionStart', 'UserPromptSubmit', 'Stop'],
};

const handler = (_event: string, command: string): Record<string, unknown> => ({ command, timeout: TIMEOUT_SECONDS });

/** The user's plugin loads although a project's does not. */
const examineSettings = (): Check[] =>
  (isMarked(userFolder(), opencode.name) ? [NO_PLUGINS] : OFF_VARIABLES)
    .filter((name) => isOn(process.env[name]))
    .map((name) =>
      check(
        'opencode hooks',
        'fail',
        `${name} is set in this shell, so OpenCode does not load gate's plugin. Unset it.`,
      ),
    );

export const openCodeInstaller: HostInstaller = {
  ...opencode,
  hooks: {
    sharedFile: PLUGIN_FILE,
    userFile: userPluginFile,
    groups: groupsFor('opencode', handler, EVENTS),
    handler,
    format: PLUGIN_FORMAT,
    inEachWorktree: true,
  },
  doctor: {
    canary: { tool: SHELL_TOOL },
    needs: measuredAt('1.19.5'),
    examineSettings,
  },
  notices: {},
};
