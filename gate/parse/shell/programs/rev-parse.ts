import { join } from 'node:path';
import { findCheckout } from '../../../base/repo/project.ts';
import type { Program } from '../core/invocation.ts';
import { isExact } from '../core/words.ts';

/** The output of `git rev-parse --git-dir` and its kin, which is how a script names the git folder in any worktree. */
export const printGitFolder: Program = (call) => {
  const { cwd, remote } = call.setting;
  const [verb, flag, name, ...more] = call.args.filter((arg) => !arg.startsWith('--path-format'));
  if (verb !== 'rev-parse' || !/^--(absolute-)?git-/.test(flag ?? '') || more.length > 0) return;
  const checkout = cwd === null || remote ? null : findCheckout(cwd);
  if (!checkout) return;
  if (name === undefined) call.output = flag === '--git-common-dir' ? checkout.commonDir : checkout.gitDir;
  else if (flag === '--git-path' && isExact(name) && /^(objects|refs|packed-refs)(\/|$)/.test(name))
    call.output = join(checkout.commonDir, name);
};
