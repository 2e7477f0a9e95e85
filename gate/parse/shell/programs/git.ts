import { posix } from 'node:path';
import { inside } from '../../../base/repo/paths.ts';
import { findCheckout } from '../../../base/repo/project.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { among, type Options, parseOptions } from '../core/options.ts';
import { asSource, isKnown, quoted, secret, unknown } from '../core/words.ts';
import { aliasOf } from './git-aliases.ts';
import { gitEffect, moveBaseline, worktreeCommand } from './git-files.ts';
import { refCommand } from './git-refs.ts';
import { noteSteps } from './git-steps.ts';

const GLOBAL = '-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source';
const READS = `status log diff show blame annotate grep shortlog describe help version fetch cherry whatchanged merge-base \
merge-tree name-rev count-objects fsck cat-file var hash-object for-each-ref`;
const READ_FAMILIES = 'ls rev show diff check verify range';
const LEAVES_TREE =
  'add stage config remote init gc notes repack maintenance symbolic-ref update-index commit-tree write-tree';

function valuedOptions(verb: string): string {
  if (verb === 'restore') return '-s --source --pathspec-from-file';
  if (verb === 'push') return '-o --push-option --repo --receive-pack --exec';
  if (verb === 'fetch' || verb === 'pull') return '--depth --deepen --shallow-since --filter -j --jobs -o -s -X';
  if (verb === 'clean') return '-e --exclude';
  if (verb === 'switch') return '-c -C --create --force-create --orphan';
  if (verb === 'checkout' || verb === 'worktree') return '-b -B --orphan --pathspec-from-file';
  if (verb === 'branch') return '-u --sort --format --points-at';
  if (verb === 'config') return '-f --file --type';
  if (verb === 'commit') return '-m --message -F --file -C -c -t --author --date --fixup --trailer';
  return '-m --message -F --file -X --strategy --onto -x --exec';
}

function isListing(verb: string, { operands, has }: Options): boolean {
  const [action = ''] = operands;
  if (verb === 'branch' || verb === 'tag')
    return operands.length === 0 || (has('-l', '--list', '--contains', '--merged', '--no-merged') && !has('-d', '-D'));
  if (verb === 'config')
    return (
      action === 'get' ||
      has('--get', '--get-all', '--get-regexp') ||
      (operands.length < 2 && !has('--unset', '--unset-all'))
    );
  if (verb === 'reflog') return !among(action, 'expire delete drop');
  if (verb === 'symbolic-ref') return operands.length < 2 && !has('-d', '--delete');
  if (verb === 'stash') return among(action, 'list show');
  if (verb === 'apply') return has('--check', '--stat', '--numstat');
  return among(verb, 'remote worktree submodule notes lfs') && /^(list|show|status|get-url|ls-files|)$/.test(action);
}

function skipsHooks(call: Invocation, verb: string, options: Options, settings: string[]): boolean {
  const { variables } = call.setting;
  const configured = [
    ...settings,
    variables.get('GIT_CONFIG_KEY_0') ?? '',
    variables.get('GIT_CONFIG_PARAMETERS') ?? '',
  ];
  return (
    (options.hasStart('--no-verify') && !options.has('--no', '--no-ver')) ||
    (verb === 'commit' && options.has('-n')) ||
    configured.some((setting) => /core\.hookspath/i.test(setting)) ||
    ['HUSKY', 'LEFTHOOK'].some((name) => among(variables.get(name), '0 false')) ||
    ['SKIP', 'HUSKY_SKIP_HOOKS', 'SKIP_SIMPLE_GIT_HOOKS', 'OVERCOMMIT_DISABLE'].some((name) => variables.get(name))
  );
}

/** The top of the project, or of a worktree or clone inside it. */
function topLevel({ setting: { cwd }, classifier }: Invocation): string | undefined {
  const { root } = classifier.surroundings;
  if (cwd === null || inside(root, cwd) === null) return undefined;
  const nearest = findCheckout(cwd)?.root;
  return nearest !== undefined && inside(root, nearest) ? nearest : root;
}

function read(call: Invocation, verb: string, args: string[]): void {
  if (verb === 'rev-parse' && args.join(' ') === '--show-toplevel') call.output = topLevel(call);
  for (const [index, arg] of args.entries())
    if (arg === '--output' || arg.startsWith('--output='))
      call.writes(arg.slice(9) || (args[index + 1] ?? ''), 'replaced');
}

function config(call: Invocation, options: Options): void {
  const [key = '', value] = options.operands.filter((word) => !among(word, 'set unset'));
  if (/^core\.hookspath$/i.test(key))
    gitEffect(call, 'git.skip-hooks', 'core.hooksPath', value ? [value] : [], ['config']);
  if (/^alias\./i.test(key) && value !== undefined) call.classifier.written.set(key, value);
}

function runAlias(call: Invocation, verb: string, args: string[], settings: string[]): boolean {
  const alias = aliasOf(call, verb, settings);
  const key = `git alias ${verb}`;
  if (alias === undefined || call.classifier.following.has(key)) return false;
  call.classifier.following.add(key);
  call.script(
    [alias.startsWith('!') ? asSource(alias.slice(1)) : `git ${asSource(alias)}`, ...args.map(quoted)].join(' '),
  );
  call.classifier.following.delete(key);
  return true;
}

function noteCheckout(call: Invocation, verb: string, { operands }: Options): void {
  if (call.setting.remote || !(verb === 'clone' || (verb === 'worktree' && operands[0] === 'add'))) return;
  const last = operands.at(-1) ?? '';
  // A clone goes in its last word, or if that is the address, in a folder named after it.
  const folder = verb === 'worktree' ? operands[1] : /:|\.git$/.test(last) ? posix.basename(last, '.git') : last;
  const path = folder ? call.path(folder) : null;
  if (path !== null) call.classifier.result.checkouts.push(path);
}

function subcommand(call: Invocation, verb: string, args: string[], settings: string[]): void {
  const options = parseOptions(args, valuedOptions(verb));
  const target = `${verb} ${options.operands.join(' ')}`.trim();
  const reads = among(verb, READS) || (verb.includes('-') && among(verb.split('-')[0], READ_FAMILIES));
  if (!reads || verb === 'fetch') noteSteps(call, verb, options);
  if (reads || isListing(verb, options) || options.has('--help', '-h')) return read(call, verb, args);
  if (options.hasStart('--dry-run') || (options.has('-n') && among(verb, 'push clean rm mv add prune worktree reflog')))
    return;
  if (among(verb, 'commit push merge rebase am pull') && skipsHooks(call, verb, options, settings))
    gitEffect(call, 'git.skip-hooks', verb, [], [verb]);
  if (verb === 'rebase') for (const text of options.values('-x', '--exec')) call.run(['eval', text]);
  if (verb === 'bisect' && args[0] === 'run') call.run(args.slice(1));
  if (worktreeCommand(call, verb, options, args) || refCommand(call, verb, options)) return;
  if (among(verb, 'merge rebase cherry-pick revert am') && options.has('--abort', '--skip'))
    return moveBaseline(call, 'git.integrate', target, ['abort']);
  if (among(verb, 'pull merge rebase cherry-pick bisect')) return moveBaseline(call, 'git.integrate', target);
  if (verb === 'commit') {
    call.effect('git.commit', options.values('-m', '--message')[0]?.split('\n')[0] ?? 'HEAD');
    return call.reach('incidental');
  }
  if (verb === 'credential') {
    call.output = secret();
    return call.effect('secrets.read', 'git credentials');
  }
  if (verb === 'config') config(call, options);
  const leavesTree = among(verb, `${LEAVES_TREE} branch tag reset restore rm update-ref`);
  if (!leavesTree && runAlias(call, verb, args, settings)) return;
  call.effect('git.local', target);
  noteCheckout(call, verb, options);
  if (!leavesTree) call.reach(among(verb, 'clone worktree') ? 'incidental' : 'anywhere');
}

export const git: Program = (call) => {
  const global = parseOptions(call.args, GLOBAL, true);
  const [verb, ...args] = global.operands;
  if (verb === undefined || global.has('--help', '--version')) return;
  const { variables } = call.setting;
  const [tree = variables.get('GIT_WORK_TREE')] = global.values('--work-tree');
  const [store = variables.get('GIT_DIR')] = global.values('--git-dir');
  const moved = global
    .values('-C')
    .reduce((inner, folder) => inner.within(folder), call)
    .within(tree ?? (store && (/(^|\/)\.git\/?$/.test(store) ? `${store}/..` : unknown(store))));
  // Whatever the verb turns out to be, these flags belong to a destructive one.
  const guess = args.includes('--hard') ? 'reset' : args.includes('--force') ? 'push' : verb;
  subcommand(moved, isKnown(verb) ? verb : guess, args, global.values('-c', '--config-env'));
  call.output = moved.output;
};
