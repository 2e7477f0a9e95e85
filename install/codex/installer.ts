import { join } from 'node:path';
import { InputError } from '../../gate/base/errors/errors.ts';
import { codex } from '../../hooks/codex/host.ts';
import { codexHome, strayKey } from '../../hooks/codex/settings.ts';
import type { HostInstaller } from '../protocol/installer.ts';
import { examineFile, examineSettings, examineTrust } from './doctor.ts';
import { codexGroups } from './registration.ts';
import { TOML_SERVERS } from './server.ts';
import { missingCodexFolders } from './worktrees.ts';

function requireLoadable(settings: Record<string, unknown>, file: string): void {
  const stray = strayKey(settings);
  if (stray)
    throw new InputError(
      `${file} has the top-level key "${stray}", for which Codex drops the whole file`,
      'Remove it and try again.',
    );
}

export const codexInstaller: HostInstaller = {
  ...codex,
  always: true,
  hooks: {
    sharedFile: codex.settings.cloneFile,
    userFile: () => join(codexHome(), 'hooks.json'),
    groups: codexGroups,
    requireLoadable,
    inEachWorktree: true,
    missingWorktreeFolders: missingCodexFolders,
  },
  server: { projectFile: '.codex/config.toml', userFile: () => join(codexHome(), 'config.toml'), format: TOML_SERVERS },
  doctor: {
    needs: [
      {
        version: '0.177.3',
        before: 'is untested: it may skip hooks, or write other line ends than gate predicts',
      },
    ],
    examineFile,
    examineSettings,
    examineTrust,
  },
  notices: {
    installed:
      'Codex runs these hooks only once you trust them: start it here and accept "Hooks need review", or use /hooks.',
    uninstalled: "Codex may ask you to review again any hook that came after gate's.",
  },
};
