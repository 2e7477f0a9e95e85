import { realPath } from '../../base/repo/paths.ts';
import { findCheckout } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import type { Effect, GitSubject } from '../../parse/shell/core/effect.ts';
import type { Context } from '../../record/model/context.ts';
import type { RuleId } from '../../record/model/rules.ts';
import { isScratch } from './outside.ts';

/** The repository that a git command acts on: this worktree, another one, one in a temp folder, or one that cannot be seen. */
export type Repository =
  | { kind: 'own' | 'other'; cwd: string; root: string }
  | { kind: 'temporary'; cwd: string }
  | { kind: 'unseen' | 'none' };
export type Seen = Extract<Repository, { root: string }>;

/** A git effect in a repository that can be looked at. `earlier` holds the effects before it in the same folder. */
export interface GitCase {
  context: Context;
  rule: RuleId;
  subject: GitSubject;
  repository: Seen;
  earlier: Effect[];
}

export function repositoryAt(context: Context, folder: string | null): Repository {
  if (folder === null) return { kind: 'unseen' };
  const cwd = realPath(folder);
  const checkout = findCheckout(cwd);
  const related = checkout !== null && checkout.commonDir === context.project.git?.commonDir;
  if (!related && isScratch(context, cwd)) return { kind: 'temporary', cwd };
  if (!checkout) return { kind: statOf(cwd) ? 'none' : 'unseen' };
  const { root } = checkout;
  return { kind: root === context.project.root ? 'own' : 'other', cwd: statOf(cwd)?.isDirectory() ? cwd : root, root };
}
