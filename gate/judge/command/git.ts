import { resolve } from 'node:path';
import { setting } from '../../base/repo/git/config.ts';
import { realPath } from '../../base/repo/paths.ts';
import { checkoutAt } from '../../base/repo/project.ts';
import { oneLine } from '../../base/text/printable.ts';
import type { Effect, GitSubject } from '../../parse/shell/core/effect.ts';
import { type EffectRuleId, nounOf } from '../../parse/shell/core/rules.ts';
import type { Context } from '../../record/model/context.ts';
import { cleans } from './git-clean.ts';
import { rewritesRemote } from './git-push.ts';
import { losesCommits, skipsHooks } from './git-refs.ts';
import { dropsStash, stashesSettings } from './git-stash.ts';
import { abandonsResolutions, discardsChanges, discardsSubmodule, removesWorktree } from './git-work.ts';
import { isScratch } from './outside.ts';
import { type GitCase, repositoryAt } from './repository.ts';
import { ask, type Ruling } from './ruling.ts';

const JUDGES: Partial<Record<EffectRuleId, (found: GitCase) => Ruling[]>> = {
  'git.reset-hard': discardsChanges,
  'git.discard': discardsChanges,
  'git.integrate': abandonsResolutions,
  'git.clean': cleans,
  'git.stash': stashesSettings,
  'git.stash-drop': dropsStash,
  'git.worktree-remove': removesWorktree,
  'git.submodule-discard': discardsSubmodule,
  'git.branch-delete': losesCommits,
  'git.tag-delete': losesCommits,
  'git.skip-hooks': skipsHooks,
  'git.push-force': rewritesRemote,
  'git.push-lease': rewritesRemote,
  'git.push-delete': rewritesRemote,
  'git.history-destroy': ({ rule }) => [
    ask(rule, 'it would rewrite or prune the history from which lost commits are recovered'),
  ],
};

/** A clone in a temp folder can still push to a real remote. */
function pushesToScratch(context: Context, cwd: string, [remote = 'origin']: string[]): boolean {
  const url = (checkoutAt(cwd) && setting(cwd, `remote.${remote}.url`)) ?? remote;
  return /^(file:\/\/|\.{0,2}\/)/.test(url) && isScratch(context, realPath(resolve(cwd, url.replace('file://', ''))));
}

/** What a git effect would cost in the repository that it acts on, as that is now. */
export function gitRulings(context: Context, effect: Effect, subject: GitSubject, before: Effect[]): Ruling[] {
  const { rule, target } = effect;
  const judge = JUDGES[rule];
  if (!judge) return [];
  const repository = repositoryAt(context, subject.cwd);
  if ('root' in repository) {
    const earlier = before.filter(({ git }) => git === undefined || git.cwd === subject.cwd);
    return judge({ context, rule, subject, repository, earlier });
  }
  if (rule === 'git.stash' || rule === 'git.integrate') return [];
  const pushes = rule.startsWith('git.push');
  if (rule === 'git.push-lease' && !/\b(main|master|trunk)\b/.test(target)) return [];
  if (repository.kind === 'temporary' && (!pushes || pushesToScratch(context, repository.cwd, subject.names ?? [])))
    return [];
  const harmless =
    rule === 'git.tag-delete' || (/branch-delete|worktree-remove/.test(rule) && !subject.flags.includes('force'));
  if (!pushes && (repository.kind === 'none' || harmless || effect.indirect)) return [];
  return [
    ask(
      rule,
      `gate cannot see what this ${nounOf(rule)} (${oneLine(target)}) would cost in the repository that it acts on`,
    ),
  ];
}
