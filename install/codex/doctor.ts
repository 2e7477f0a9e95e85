import { dirname, join } from 'node:path';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes } from '../../gate/base/state/disk.ts';
import { codexHome, configOf, hooksOffBy, losesRoot, strayKey, systemFolder } from '../../hooks/codex/settings.ts';
import { codexTrust, type Trust } from '../../hooks/codex/trust.ts';
import type { Level, Registration } from '../../hooks/protocol/hook-table.ts';
import { type Check, check } from '../protocol/check.ts';
import type { TrustCheck } from '../protocol/installer.ts';
import { missingCodexFolders } from './worktrees.ts';

const REVIEW = 'Start Codex here and trust them at "Hooks need review", or in /hooks.';
const TRUST: Record<Trust, [Check['status'], string]> = {
  trusted: ['ok', 'the hooks are trusted'],
  'no-config': ['warn', 'Codex has no config yet. If you use it, start it here and accept "Hooks need review".'],
  'project-untrusted': ['fail', `the folder is not trusted, so Codex runs none of its hooks. ${REVIEW}`],
  untrusted: ['fail', `the hooks are not trusted, so Codex skips them without a word. ${REVIEW}`],
  modified: ['fail', `the hooks were modified after they were trusted, so Codex skips them. ${REVIEW}`],
  disabled: ['fail', 'a hook is disabled. Enable it in /hooks.'],
  'feature-off': ['fail', 'hooks are turned off, so Codex runs none.'],
  unreadable: ['fail', "Codex's config.toml is not valid TOML. Correct it."],
};

export function examineTrust(project: Project, path: string, hooks: Registration[]): TrustCheck {
  const state = codexTrust(project, path, hooks);
  const [status, detail] = TRUST[state];
  return { state, status, detail, lapsed: state === 'modified' };
}

export function examineSettings(project: Project, system = systemFolder()): Check[] {
  const off = hooksOffBy(project, system);
  if (off) {
    const fix = dirname(off.file) === system ? 'Ask your administrator.' : 'Remove that key.';
    return [
      check('codex hooks', 'fail', `${off.file} sets ${off.setting}, so Codex runs none of gate's hooks. ${fix}`),
    ];
  }
  return [join(system, 'managed_config.toml'), join(codexHome(), 'config.toml'), join(system, 'config.toml')]
    .filter((file) => losesRoot(configOf(readBytes(file)) ?? {}))
    .map((file) =>
      check(
        'codex hooks',
        'warn',
        `${file} leaves .git out of project_root_markers, so Codex may find no hooks from a subfolder. Add it.`,
      ),
    );
}

export function examineFile(project: Project, level: Level, file: string, settings: Record<string, unknown>): Check[] {
  const stray = strayKey(settings);
  const folders = level === 'user' ? [] : missingCodexFolders(project);
  return [
    ...(stray
      ? [check('codex hooks', 'fail', `Codex drops ${file} because of its top-level key "${stray}". Remove it.`)]
      : []),
    ...folders.map((folder) =>
      check(
        'codex worktree',
        dirname(folder) === project.root ? 'fail' : 'warn',
        `Codex runs no hooks in that worktree until ${folder} exists. Run \`gate install\`.`,
      ),
    ),
  ];
}
