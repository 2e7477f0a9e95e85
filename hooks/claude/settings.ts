import { basename, dirname, join, resolve } from 'node:path';
import { foldPath } from '../../gate/base/repo/fold-path.ts';
import { homeFolder } from '../../gate/base/repo/home.ts';
import { inside, realPath, withSlashes } from '../../gate/base/repo/paths.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { isRecord } from '../../gate/base/text/json.ts';
import { canonical, type FindOwnHooks, lostRegistration, settingsOf } from '../protocol/hook-table.ts';

export const CLAUDE_SETTINGS = ['.claude/settings.local.json', '.claude/settings.json'];

export const claudeHome = (): string =>
  realPath(resolve(process.env.CLAUDE_CONFIG_DIR || join(homeFolder(), '.claude')));

/**
 * Claude Code goes up to the main worktree, which it finds from a linked one only if the git folder is named `.git`. It stays
 * where it started if that worktree is the home folder or another user's.
 */
export function claudeFolder({ git }: Project, started: string): string {
  if (!git) return started;
  const isLinked = git.gitDir !== git.commonDir;
  if (isLinked && basename(git.commonDir) !== '.git') return started;
  const main = isLinked ? dirname(git.commonDir) : git.root;
  const user = process.getuid?.();
  const isOwn = (name: string): boolean => user === undefined || (statOf(join(main, name))?.uid ?? user) === user;
  return main !== realPath(homeFolder()) && ['.', '.git', '.claude'].every(isOwn) ? main : started;
}

export function isClaudeSettings(absolute: string): boolean {
  const path = foldPath(withSlashes(absolute));
  return (
    path.endsWith('.json') &&
    (/\/\.claude\/settings(\.local)?\.json$|\/managed-settings\.json$/.test(path) ||
      absolute === realPath(join(claudeHome(), 'settings.json')))
  );
}

export function isClaudeScratch(absolute: string): boolean {
  return /^(plans|todos|tasks|agent-memory|projects\/[^/]+\/memory)\//.test(inside(claudeHome(), absolute) ?? '');
}

/** Variables that decide whether the hook's `node` starts, what it loads first, and whether hooks run at all. */
const HOOK_ENVIRONMENT = ['PATH', 'NODE_OPTIONS', 'CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SHELL_PREFIX'];

export function claudeUnhooks(
  _absolute: string,
  oldBytes: Buffer | null,
  newBytes: Buffer | null,
  findOwn: FindOwnHooks,
): string | null {
  const [before, after] = [settingsOf(oldBytes), settingsOf(newBytes)];
  const lost = lostRegistration(before, after, false, findOwn);
  if (lost) return lost;
  const switched = ['disableAllHooks', 'allowManagedHooksOnly'].find((key) => after?.[key] && !before?.[key]);
  if (switched) return `sets ${switched}`;
  const variable = (settings: typeof before, name: string): string =>
    canonical(isRecord(settings?.env) ? settings.env[name] : undefined);
  const changed = HOOK_ENVIRONMENT.find(
    (name) => variable(after, name) !== 'null' && variable(after, name) !== variable(before, name),
  );
  if (changed) return `sets ${changed}, which decides whether gate's hook runs`;
  const malformed = isRecord(after?.hooks) && !Object.values(after.hooks).every(Array.isArray);
  return malformed && findOwn(after).length > 0 ? 'leaves its hooks malformed, so that gate would not load' : null;
}
