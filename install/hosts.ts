import type { HostName } from '../hooks/hosts.ts';
import { claudeInstaller } from './claude/installer.ts';
import { codexInstaller } from './codex/installer.ts';
import type { HostInstaller } from './protocol/installer.ts';

export const INSTALLERS: Record<HostName, HostInstaller> = { claude: claudeInstaller, codex: codexInstaller };
