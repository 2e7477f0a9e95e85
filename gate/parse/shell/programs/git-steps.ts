import type { GitStep } from '../core/effect.ts';
import type { Invocation } from '../core/invocation.ts';
import { among, type Options } from '../core/options.ts';
import { isExact } from '../core/words.ts';

/** The commits that a subcommand builds the branch on, or undefined if it is not one that does. */
function basesOf(verb: string, { operands, values, has }: Options): string[] | undefined {
  if (among(verb, 'checkout switch')) return has('-B', '-C', '--force-create') ? operands.slice(0, 1) : undefined;
  if (!among(verb, 'merge rebase cherry-pick reset') || has('--continue', '--abort', '--skip', '--quit'))
    return undefined;
  if (has('--onto')) return values('--onto');
  if (operands.length === 0) return verb === 'reset' || has('--root') ? undefined : ['@{upstream}'];
  return among(verb, 'rebase reset') ? operands.slice(0, 1) : operands;
}

/** Remembers what a later push in the same command line depends on: fetches, what is taken in, and the branch. */
export function noteSteps(call: Invocation, verb: string, options: Options): void {
  const { cwd, link } = call.setting;
  const { operands, afterDashes, has, values } = options;
  if (cwd === null || has('--dry-run')) return;
  const note = (kind: GitStep['kind'], names: string[]): void => {
    call.classifier.gitSteps.push({ kind, cwd, names: names.every(isExact) ? names : null });
  };
  if (verb === 'remote' ? operands[0] === 'update' : verb === 'fetch' && has('--all', '--multiple'))
    note('fetch-all', operands.slice(verb === 'remote' ? 1 : 0));
  else if (verb === 'fetch' || verb === 'pull') note(verb, operands);
  const switches = among(verb, 'checkout switch') && !link.conditional && !has('-d', '--detach');
  const created = switches ? values('-b', '-B', '-c', '-C', '--create', '--force-create') : [];
  if (created.length > 0) note('create', created);
  else if (switches && operands.length === 1 && !afterDashes?.length) note('switch', operands);
  else if (verb === 'rebase' && operands.length > 1) note('switch', operands.slice(1));
  const bases = basesOf(verb, options);
  if (bases) note('take', bases);
}
