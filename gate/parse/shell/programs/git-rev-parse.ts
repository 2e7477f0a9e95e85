import { join } from 'node:path';
import { inside } from '../../../base/repo/paths.ts';
import { findCheckout } from '../../../base/repo/project.ts';
import type { Invocation } from '../core/invocation.ts';
import { isExact } from '../core/words.ts';

/** The top of the project, or of a worktree or clone inside it. */
function topLevel(cwd: string, root: string): string | undefined {
  if (inside(root, cwd) === null) return undefined;
  const nearest = findCheckout(cwd)?.root;
  return nearest !== undefined && inside(root, nearest) ? nearest : root;
}

/** The output of `git rev-parse --show-toplevel`, `--git-dir` and their kin, by which a script names those folders. */
export function printedFolder({ setting: { cwd }, classifier }: Invocation, args: string[]): string | undefined {
  const [flag = '', name, ...more] = args.filter((arg) => !arg.startsWith('--path-format'));
  if (cwd === null || more.length > 0) return undefined;
  if (flag === '--show-toplevel' && name === undefined) return topLevel(cwd, classifier.surroundings.root);
  const checkout = /^--(absolute-)?git-/.test(flag) ? findCheckout(cwd) : null;
  if (!checkout) return undefined;
  if (name === undefined) return flag === '--git-common-dir' ? checkout.commonDir : checkout.gitDir;
  const isShared = flag === '--git-path' && isExact(name) && /^(objects|refs|packed-refs)(\/|$)/.test(name);
  return isShared ? join(checkout.commonDir, name) : undefined;
}
