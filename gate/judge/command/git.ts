import { oneLine } from '../../base/text/printable.ts';
import type { Effect, GitSubject } from '../../parse/shell/core/effect.ts';
import { type EffectRuleId, nounOf } from '../../parse/shell/core/rules.ts';
import type { Context } from '../../record/model/context.ts';
import { cleans } from './git-clean.ts';
import { skipsHooks } from './git-hooks.ts';
import { losesCommits } from './git-refs.ts';
import { dropsStash, stashesSettings } from './git-stash.ts';
import {
  abandonsResolutions,
  discardsChanges,
  discardsSubmodule,
  overwritesIgnored,
  removesTracked,
  removesWorktree,
} from './git-work.ts';
import { type GitCase, repositoryAt } from './repository.ts';
import { ask, type Ruling } from './ruling.ts';

const JUDGES: Partial<Record<EffectRuleId, (found: GitCase) => Ruling[]>> = {
  'git.reset-hard': discardsChanges,
  'git.discard': discardsChanges,
  'git.switch': (found) => overwritesIgnored(found, found.subject.source),
  'git.integrate': abandonsResolutions,
  'git.clean': cleans,
  'git.stash': stashesSettings,
  'git.stash-drop': dropsStash,
  'git.worktree-remove': removesWorktree,
  'git.submodule-discard': discardsSubmodule,
  'git.branch-delete': losesCommits,
  'git.tag-delete': losesCommits,
  'git.skip-hooks': skipsHooks,
  'files.delete': removesTracked,
  'files.delete-recursive': removesTracked,
  'git.history-destroy': ({ rule }) => [
    ask(rule, 'it would rewrite or prune the history from which lost commits are recovered'),
  ],
};

export const unseenCost = ({ rule, target }: Effect): Ruling =>
  ask(
    rule,
    `gate cannot see what this ${nounOf(rule)} (${oneLine(target)}) would cost in the repository that it acts on`,
  );

/** What a git effect would cost in the repository that it acts on, as that is now. */
export function gitRulings(context: Context, effect: Effect, subject: GitSubject, before: Effect[]): Ruling[] {
  const { rule } = effect;
  const judge = JUDGES[rule];
  if (!judge) return [];
  const repository = repositoryAt(context, subject.cwd);
  if ('root' in repository) {
    const earlier = before.filter(({ git }) => git === undefined || git.cwd === subject.cwd);
    return judge({ context, rule, subject, repository, earlier });
  }
  const harmless =
    /^git\.(stash|switch|integrate|tag-delete)$/.test(rule) ||
    (/branch-delete|worktree-remove|^files/.test(rule) && !subject.flags.includes('force'));
  return repository.kind !== 'unseen' || harmless || effect.via ? [] : [unseenCost(effect)];
}
