import type { Invocation } from '../core/invocation.ts';
import { among, type Options } from '../core/options.ts';
import { isKnown, plain } from '../core/words.ts';
import { gitEffect } from './git-files.ts';
import { outgoingEffect } from './git-outgoing.ts';

/** The rule says what the words ask for. The config can make more of it, which the guard finds out. */
function push(call: Invocation, { operands, has, hasStart, values }: Options): void {
  const names = operands.length > 0 ? operands : values('--repo').slice(-1);
  const [remote, ...refs] = names;
  const leases = call.args.flatMap((arg) => /^--force-w[a-z-]*(?:=|$)(.*)/s.exec(plain(arg))?.[1] ?? []);
  const given = {
    force: has('-f', '--force'),
    mirror: hasStart('--mirror'),
    delete: hasStart('-d', '--delete'),
    prune: hasStart('--prune'),
    all: hasStart('--all', '--branches'),
    tags: hasStart('--tags'),
    'no-if-includes': has('--no-force-if-includes'),
    'if-includes': call.args.some((arg) => arg.startsWith('--force-i')) && !has('--no-force-if-includes'),
  };
  const forced = given.force || given.mirror || refs.some((ref) => ref.startsWith('+'));
  const deletes = given.delete || given.prune || refs.some((ref) => /^:./.test(ref));
  const rule = forced
    ? 'git.push-force'
    : deletes
      ? 'git.push-delete'
      : leases.length > 0
        ? 'git.push-lease'
        : 'git.push';
  const flags = Object.entries(given).flatMap(([flag, isGiven]) => (isGiven ? flag : []));
  const source = remote !== undefined && isKnown(remote) ? plain(remote) : undefined;
  outgoingEffect(call, rule, operands.join(' ') || 'the upstream branch', { by: 'push', names, flags, source, leases });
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
  if (verb === 'push' || verb === 'send-pack') push(call, options);
  else if (verb === 'branch' && hasStart('-D', '-d', '--delete'))
    gitEffect(call, 'git.branch-delete', target, operands, forced && !has('-r', '--remotes') ? ['force'] : []);
  else if (verb === 'branch' && (forced || has('-M', '-C'))) {
    const renames = has('-M', '-C', '-m', '-c');
    const [name = '', source = 'HEAD'] = renames ? [...operands].reverse() : operands;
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
