import { join } from 'node:path';
import { claude } from '../../hooks/claude/host.ts';
import { claudeHome, claudeStateFile } from '../../hooks/claude/settings.ts';
import type { HostInstaller } from '../protocol/installer.ts';
import { examineSettings, isDeclined } from './doctor.ts';
import { claudeGroups, SKILL_EVENT_SINCE } from './registration.ts';
import { JSON_SERVERS } from './server.ts';

export const claudeInstaller: HostInstaller = {
  ...claude,
  always: true,
  hooks: {
    sharedFile: '.claude/settings.json',
    userFile: () => join(claudeHome(), 'settings.json'),
    groups: claudeGroups,
    // It has them within a second.
    reloadMs: 2500,
  },
  server: {
    projectFile: '.mcp.json',
    userFile: claudeStateFile,
    format: JSON_SERVERS,
    isDeclined,
  },
  doctor: {
    needs: [
      { version: '2.1.295', before: 'lets a call through if the hook cannot start' },
      { version: SKILL_EVENT_SINCE, before: "does not show gate a skill's inline commands" },
    ],
    examineSettings,
  },
  notices: {
    serverInstalled:
      'Claude Code asks before it uses a new server and its tools. To stop the questions, allow "mcp__gate" in /permissions.',
  },
};
