import type { Invocation } from '../core/invocation.ts';
import { among, type Options } from '../core/options.ts';
import { plain } from '../core/words.ts';
import { gitEffect, subjectOf } from './git-files.ts';

const MAX_STEPS = 50;

function push(call: Invocation, { operands, has, hasStart }: Options): void {
  const refs = operands.slice(1);
  const target = operands.join(' ') || 'the upstream branch';
  const leases = call.args.flatMap((arg) => /^--force-w[a-z-]*(?:=|$)(.*)/s.exec(plain(arg))?.[1] ?? []);
  const forced = has('-f', '--force') || hasStart('--mirror') || refs.some((ref) => ref.startsWith('+'));
  const deletes = hasStart('-d', '--delete') || has('--prune') || refs.some((ref) => /^:./.test(ref));
  if (!forced && !deletes && leases.length === 0) return call.effect('git.push', target);
  const rule = forced ? 'git.push-force' : deletes ? 'git.push-delete' : 'git.push-lease';
  const flags = [
    ...(rule !== 'git.push-delete' && has('--all', '--branches', '--tags') ? ['all'] : []),
    ...(has('--no-force-if-includes') ? ['no-if-includes'] : has('--force-if-includes') ? ['if-includes'] : []),
  ];
  const after = call.classifier.gitSteps.slice(-MAX_STEPS);
  call.effect(rule, target, { git: { ...subjectOf(call, operands, flags), after, leases } });
}

/** Whether it throws away the commits that no ref reaches, which are what a reflog would have brought back. */
function prunesHistory(verb: string, { operands, values, has }: Options): boolean {
  if (among(verb, 'filter-branch filter-repo')) return !has('--analyze');
  if (verb === 'reflog') return operands[0] !== 'expire' || has('--expire', '--expire-unreachable');
  return verb === 'prune' || (verb === 'gc' && values('--prune').some((age) => among(age, 'now all')));
}

/** Follows a subcommand that publishes, moves or deletes refs, and says whether it was one. */
export function refCommand(call: Invocation, verb: string, options: Options): boolean {
  const { operands, has, hasStart } = options;
  const target = operands.join(' ');
  const forced = hasStart('-D', '-f', '--force');
  if (verb === 'push') push(call, options);
  else if (verb === 'branch' && hasStart('-D', '-d', '--delete'))
    gitEffect(call, 'git.branch-delete', target, operands, forced && !has('-r', '--remotes') ? ['force'] : []);
  else if (verb === 'branch' && (forced || has('-M', '-C'))) {
    const renames = has('-M', '-C', '-m', '-c');
    const [name = '', source = 'HEAD'] = renames ? operands.toReversed() : operands;
    gitEffect(call, 'git.branch-delete', name, [name], ['moved'], source);
  } else if (verb === 'tag' && hasStart('-d', '--delete')) gitEffect(call, 'git.tag-delete', target, operands);
  else if (verb === 'update-ref' && has('-d')) {
    if (operands[0] === 'refs/stash') gitEffect(call, 'git.stash-drop', 'every stash', [], ['all']);
    else gitEffect(call, 'git.branch-delete', target, operands.slice(0, 1), ['force']);
  } else if (prunesHistory(verb, options)) {
    gitEffect(call, 'git.history-destroy', `git ${verb}`, []);
    if (verb.startsWith('filter-')) call.reach('anywhere');
  } else return false;
  return true;
}
