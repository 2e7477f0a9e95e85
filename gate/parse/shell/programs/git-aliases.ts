import { readConfig } from '../../../base/repo/git/config.ts';
import { spend } from '../core/budget.ts';
import type { Invocation } from '../core/invocation.ts';
import { among } from '../core/options.ts';
import { isKnown } from '../core/words.ts';
import { configChanges } from './git-config.ts';

/** git ignores an alias that has the name of one of its commands, or of an installed one such as `lfs`. */
const OWN_COMMANDS = `add am annotate apply archive bisect blame branch bugreport bundle cat-file check-attr check-ignore \
check-mailmap check-ref-format checkout checkout-index cherry cherry-pick clean clone column commit commit-graph commit-tree \
config count-objects credential credential-cache credential-store describe diff diff-files diff-index diff-tree difftool \
fast-export fast-import fetch fetch-pack filter-branch fmt-merge-msg for-each-ref for-each-repo format-patch fsck gc \
get-tar-commit-id grep hash-object help hook index-pack init interpret-trailers lfs log ls-files ls-remote ls-tree mailinfo \
mailsplit maintenance merge merge-base merge-file merge-index merge-tree mergetool mktag mktree multi-pack-index mv name-rev \
notes pack-objects pack-refs patch-id prune prune-packed pull push range-diff read-tree rebase receive-pack reflog remote \
repack replace request-pull rerere reset restore rev-list rev-parse revert rm send-pack shortlog show show-branch show-index \
show-ref sparse-checkout stage stash status stripspace submodule switch symbolic-ref tag unpack-file unpack-objects \
update-index update-ref update-server-info upload-archive upload-pack var verify-commit verify-pack verify-tag version \
whatchanged worktree write-tree`;

/** Starting git costs about this many steps, so a line can look up some fifty aliases. */
const LOOKUP_STEPS = 2000;

/** What a git alias stands for. Only git knows all the files and conditions that can define one, so it is asked. */
export function aliasOf(call: Invocation, verb: string): string | undefined {
  if (among(verb, OWN_COMMANDS) || !isKnown(verb)) return undefined;
  spend(call.classifier, LOOKUP_STEPS);
  const changes = configChanges(call);
  try {
    const config = readConfig(call.setting.cwd ?? call.classifier.surroundings.root, changes);
    return config.get(`alias.${verb}.command`) ?? config.get(`alias.${verb}`);
  } catch {
    // Where git cannot start, the word is an unknown program like any other.
    return undefined;
  }
}
