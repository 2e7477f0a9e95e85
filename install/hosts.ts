import type { HostName } from '../hooks/hosts.ts';
import { claudeInstaller } from './claude/installer.ts';
import { codexInstaller } from './codex/installer.ts';
import { copilotInstaller } from './copilot/installer.ts';
import { geminiInstaller } from './gemini/installer.ts';
import { openCodeInstaller } from './opencode/installer.ts';
import type { HostInstaller } from './protocol/installer.ts';

export const INSTALLERS: Record<HostName, HostInstaller> = {
  claude: claudeInstaller,
  codex: codexInstaller,
  copilot: copilotInstaller,
  gemini: geminiInstaller,
  opencode: openCodeInstaller,
};
