import { posix } from 'node:path';
import { findCheckout } from '../../../base/repo/project.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { among, type Options, parseOptions } from '../core/options.ts';
import { asSource, isKnown, plain, quoted, secret, unknown } from '../core/words.ts';
import { aliasOf } from './git-aliases.ts';
import { configChanges, configVariables, editOf, noteEdit, noteRemote, withSettings } from './git-config.ts';
import { moveBaseline, subjectOf, worktreeCommand } from './git-files.ts';
import { outgoingEffect } from './git-outgoing.ts';
import { refCommand } from './git-refs.ts';
import { printedFolder } from './git-rev-parse.ts';
import { noteSteps } from './git-steps.ts';
import { logsIn } from './tokens.ts';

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
  if (verb === 'config') return '-f --file --type --value --comment';
  if (verb === 'remote') return '-t -m';
  if (verb === 'rm' || verb === 'add') return '--chmod --pathspec-from-file';
  if (verb === 'init') return '-b --initial-branch --template --object-format --ref-format';
  if (verb === 'clone') return '-b --branch -o --origin -c --config --depth --filter -j --jobs --reference --template';
  if (verb === 'commit')
    return '-m --message -F --file -C -c -t --author --date --fixup --squash --trailer --cleanup --pathspec-from-file';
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
      (operands.length < 2 && !has('--unset', '--unset-all', '--remove-section'))
    );
  if (verb === 'reflog') return !among(action, 'expire delete drop');
  if (verb === 'symbolic-ref') return operands.length < 2 && !has('-d', '--delete');
  if (verb === 'stash') return among(action, 'list show');
  if (verb === 'apply') return has('--check', '--stat', '--numstat');
  return among(verb, 'remote worktree submodule notes lfs') && /^(list|show|status|get-url|ls-files|)$/.test(action);
}

const HOOK_SETTING = /\bcore\.hookspath|\bhook\./i;

/** Notes a flag, a variable or a setting that may keep a hook from running. The guard asks git whether one does. */
function noteSkippedHooks(call: Invocation, verb: string, options: Options): void {
  const { variables } = call.setting;
  const outright =
    (options.hasStart('--no-verify') && !options.has('--no', '--no-ver')) ||
    (verb === 'commit' && options.has('-n')) ||
    ['HUSKY', 'LEFTHOOK'].some((name) => among(variables.get(name), '0 false')) ||
    ['SKIP', 'HUSKY_SKIP_HOOKS', 'SKIP_SIMPLE_GIT_HOOKS', 'OVERCOMMIT_DISABLE'].some((name) => variables.get(name));
  const given = Object.entries(configVariables(call));
  if (!outright && !given.some(([name, value]) => /KEY|PARAMETERS/.test(name) && HOOK_SETTING.test(value))) return;
  const git = { ...subjectOf(call, [], outright ? [verb, 'all'] : [verb]), config: configChanges(call) };
  call.effect('git.skip-hooks', verb, { git });
}

function read(call: Invocation, verb: string, args: string[]): void {
  if (verb === 'rev-parse') call.output = printedFolder(call, args);
  for (const [index, arg] of args.entries())
    if (arg === '--output' || arg.startsWith('--output='))
      call.writes(arg.slice(9) || (args[index + 1] ?? ''), 'replaced');
}

function config(call: Invocation, options: Options): void {
  const edit = editOf(options);
  if (!edit) return;
  if (HOOK_SETTING.test(edit.key) || (edit.action === 'remove-section' && /^core$/i.test(edit.key))) {
    const git = { ...subjectOf(call, [], ['config']), config: { variables: {}, edits: [edit] } };
    call.effect('git.skip-hooks', edit.key, { git });
  }
  noteEdit(call, edit);
}

function runAlias(call: Invocation, verb: string, args: string[]): boolean {
  const key = `git alias ${verb}`;
  const alias = call.classifier.following.has(key) ? undefined : aliasOf(call, verb);
  if (alias === undefined) return false;
  const isShell = alias.startsWith('!');
  // git runs a shell alias from the top of the worktree.
  const { cwd } = call.setting;
  const inner = isShell && cwd !== null ? call.with({ cwd: findCheckout(cwd)?.root ?? cwd }) : call;
  call.classifier.following.add(key);
  inner.script([isShell ? asSource(alias.slice(1)) : `git ${asSource(alias)}`, ...args.map(quoted)].join(' '));
  call.classifier.following.delete(key);
  call.output = inner.output;
  return true;
}

/** Notes the worktree or the repository that a subcommand makes. */
function noteCheckout(call: Invocation, verb: string, options: Options): void {
  const { operands, has } = options;
  if (call.setting.remote || !(among(verb, 'clone init') || (verb === 'worktree' && operands[0] === 'add'))) return;
  const [first = '.', second] = operands;
  // With no folder, a clone goes in one that is named after its address.
  const named = posix.basename(first.replace(/\/(\.git)?$/, ''), '.git') + (has('--mirror', '--bare') ? '.git' : '');
  const path = call.path(verb === 'init' ? first : (second ?? named));
  if (path === null) return;
  if (verb !== 'init') call.classifier.result.checkouts.push(path);
  call.classifier.gitSteps.push({ kind: 'start', cwd: path, names: [], flags: [verb] });
  if (verb === 'clone') noteRemote(call, verb, options, path);
}

function commit(call: Invocation, { operands, has, hasStart, values }: Options): void {
  const names = has('--pathspec-from-file') ? [unknown('the listed files')] : operands;
  const all = has('-a', '--all', '-p', '--patch', '--interactive');
  const flags = [...(all ? ['all'] : []), ...(hasStart('-i', '--include') ? ['include'] : [])];
  const subject = values('-m', '--message')[0]?.split('\n')[0] ?? 'HEAD';
  const text = [...values('-m', '--message'), call.setting.stdin ?? ''].map(plain).join('\n');
  outgoingEffect(call, 'git.commit', subject, { by: 'commit', names, flags, text });
  const { cwd } = call.setting;
  if (cwd !== null) call.classifier.gitSteps.push({ kind: 'commit', cwd, names: [] });
  call.reach('incidental');
}

function subcommand(call: Invocation, verb: string, args: string[]): void {
  if (runAlias(call, verb, args)) return;
  const options = parseOptions(args, valuedOptions(verb));
  const target = `${verb} ${options.operands.join(' ')}`.trim();
  const reads = among(verb, READS) || (verb.includes('-') && among(verb.split('-')[0], READ_FAMILIES));
  if (!reads || verb === 'fetch') noteSteps(call, verb, options);
  if (reads || isListing(verb, options) || options.has('--help', '-h')) return read(call, verb, args);
  if (options.hasStart('--dry-run') || (options.has('-n') && among(verb, 'push clean rm mv add prune worktree reflog')))
    return;
  if (among(verb, 'commit push merge rebase am pull')) noteSkippedHooks(call, verb, options);
  if (verb === 'rebase') for (const text of options.values('-x', '--exec')) call.run(['eval', text]);
  if (verb === 'bisect' && args[0] === 'run') call.run(args.slice(1));
  if (worktreeCommand(call, verb, options, args) || refCommand(call, verb, options)) return;
  if (among(verb, 'merge rebase cherry-pick revert am') && options.has('--abort', '--skip'))
    return moveBaseline(call, 'git.integrate', target, ['abort']);
  if (among(verb, 'pull merge rebase cherry-pick bisect')) return moveBaseline(call, 'git.integrate', target);
  if (verb === 'commit') return commit(call, options);
  if (verb === 'credential') {
    call.output = secret();
    return call.effect('secrets.read', 'git credentials');
  }
  if (verb === 'config') config(call, options);
  if (verb === 'remote') noteRemote(call, verb, options, call.setting.cwd);
  const leavesTree = among(verb, `${LEAVES_TREE} branch tag reset restore rm update-ref`);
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
    .reduce((inner, folder) => inner.within(folder), withSettings(call, global))
    .within(tree ?? (store && (/(^|\/)\.git\/?$/.test(store) ? `${store}/..` : unknown(store))));
  // Whatever the verb turns out to be, these flags belong to a destructive one.
  const guess = args.includes('--hard') ? 'reset' : args.includes('--force') ? 'push' : verb;
  subcommand(moved, isKnown(verb) ? verb : guess, args);
  call.output = moved.output;
  if (among(verb, 'push fetch pull clone ls-remote'))
    for (const arg of args) if (/^https?:\/\/[^/]*@/.test(arg)) logsIn(call, arg, [arg]);
};
