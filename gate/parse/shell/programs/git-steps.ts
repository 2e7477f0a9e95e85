import type { GitStep } from '../core/effect.ts';
import type { Invocation } from '../core/invocation.ts';
import { among, type Options } from '../core/options.ts';
import { isExact, isKnown, plain } from '../core/words.ts';

/** The commits that a subcommand builds the branch on, or undefined if it is not one that does. */
function basesOf(verb: string, { operands, values, has }: Options): string[] | undefined {
  if (among(verb, 'checkout switch')) return has('-B', '-C', '--force-create') ? operands.slice(0, 1) : undefined;
  if (!among(verb, 'merge rebase cherry-pick reset') || has('--continue', '--abort', '--skip', '--quit'))
    return undefined;
  if (has('--onto')) return values('--onto');
  if (operands.length === 0) return verb === 'reset' || has('--root') ? undefined : ['@{upstream}'];
  return among(verb, 'rebase reset') ? operands.slice(0, 1) : operands;
}

/** What a subcommand does to the index. Its paths may be patterns, which git can match as well as the shell. */
function indexStep(verb: string, { operands, has, hasStart }: Options): Omit<GitStep, 'cwd'> | undefined {
  const paths = operands.filter((word) => verb !== 'reset' || word !== 'HEAD');
  const names = paths.every(isKnown) && !has('--pathspec-from-file') ? paths.map(plain) : null;
  if (verb === 'rm' || (verb === 'restore' && hasStart('-S', '--staged')) || (verb === 'reset' && !has('--soft', '-p')))
    return { kind: 'unstage', names, flags: verb === 'rm' ? ['remove'] : [] };
  if (!among(verb, 'add stage update-index')) return undefined;
  const exact = verb === 'update-index';
  const tracked = exact ? !has('--add') : hasStart('-u', '--update', '-p', '--patch');
  if (names?.length === 0 && (exact || !(tracked || hasStart('-A', '--all')))) return undefined;
  return { kind: 'add', names, flags: tracked ? ['tracked'] : exact || hasStart('-f', '--force') ? ['force'] : [] };
}

/** Remembers what a later commit or push in the same command line depends on: fetches, what is taken in, the branch, the index. */
export function noteSteps(call: Invocation, verb: string, options: Options): void {
  const { cwd, link } = call.setting;
  const { operands, afterDashes, has, values } = options;
  if (cwd === null || has('--dry-run') || (has('-n') && among(verb, 'add rm'))) return;
  const note = (kind: GitStep['kind'], names: string[]): void => {
    call.classifier.gitSteps.push({ kind, cwd, names: names.every(isExact) ? names : null });
  };
  if (verb === 'remote' ? operands[0] === 'update' : verb === 'fetch' && has('--all', '--multiple'))
    note('fetch-all', operands.slice(verb === 'remote' ? 1 : 0));
  else if (verb === 'fetch' || verb === 'pull') note(verb, operands);
  const switches = among(verb, 'checkout switch') && !link.conditional && !has('-d', '--detach');
  const created = switches ? values('-b', '-B', '-c', '-C', '--create', '--force-create') : [];
  if (created.length > 0) note('create', [...created, ...(has('--no-track') ? [] : operands.filter(isExact))]);
  else if (switches && operands.length === 1 && !afterDashes?.length) note('switch', operands);
  else if (verb === 'rebase' && operands.length > 1) note('switch', operands.slice(1));
  if (verb === 'tag' && operands.length > 0 && !has('-d', '--delete', '-l', '--list')) note('tag', operands);
  const bases = basesOf(verb, options);
  if (bases) note('take', bases);
  const step = indexStep(verb, options);
  if (step && (step.kind === 'add' || !link.conditional))
    call.classifier.gitSteps.push({ ...step, cwd, at: call.classifier.result.effects.length });
}
