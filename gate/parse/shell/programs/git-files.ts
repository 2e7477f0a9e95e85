import { existsSync } from 'node:fs';
import type { GitSubject } from '../core/effect.ts';
import type { Invocation } from '../core/invocation.ts';
import { among, type Options } from '../core/options.ts';
import type { EffectRuleId } from '../core/rules.ts';
import { isGlob, isKnown, plain, unknown } from '../core/words.ts';

export function subjectOf(call: Invocation, names: string[], flags: string[], source?: string): GitSubject {
  const known = names.every(isKnown) ? names.map(plain).filter(Boolean) : null;
  return { cwd: call.setting.cwd, names: known, flags, source: source && plain(source) };
}

export function gitEffect(
  call: Invocation,
  rule: EffectRuleId,
  target: string,
  names: string[],
  flags: string[] = [],
  source?: string,
): void {
  call.effect(rule, target, { git: subjectOf(call, names, flags, source) });
}

export function moveBaseline(
  call: Invocation,
  rule: 'git.switch' | 'git.integrate',
  target: string,
  flags?: string[],
  source?: string,
): void {
  if (flags) gitEffect(call, rule, target, [], flags, source);
  else call.effect(rule, target);
  call.reach('targets');
  call.classifier.result.movesBaseline ||= !call.setting.remote;
}

/** An effect on the tracked files that a path or a pattern matches, which only git can list. */
function pathspecEffect(call: Invocation, rule: EffectRuleId, path: string, flags: string[], source?: string): void {
  const { effects } = call.classifier.result;
  const count = effects.length;
  // git matches its own patterns, from the top of the worktree if they start with a colon.
  if (!path.startsWith(':') && !call.setting.remote)
    call.fileEffect(rule, path, rule === 'git.discard' ? 'write' : 'delete');
  const effect = effects[count];
  const git = { cwd: call.setting.cwd, names: isKnown(path) ? [plain(path)] : null, flags, source };
  if (effect) effect.git = git;
  else call.effect(rule, path, { git });
  if (!effect?.file || /[*?]/.test(path)) call.reach('anywhere');
}

function discard(call: Invocation, paths: string[], flags: string[], source?: string): void {
  for (const path of paths) pathspecEffect(call, 'git.discard', path, flags, source);
}

function remove(call: Invocation, { operands, has, hasStart }: Options): void {
  const paths = has('--pathspec-from-file') ? [unknown('the listed files')] : operands;
  const flags = hasStart('-f', '--force') ? ['force'] : [];
  for (const path of paths) pathspecEffect(call, has('-r') ? 'files.delete-recursive' : 'files.delete', path, flags);
}

function resetHard(call: Invocation, target: string, source?: string): void {
  gitEffect(call, 'git.reset-hard', target, [], [], source);
}

/** `git checkout X` switches branch, unless X names files. */
function checkout(call: Invocation, verb: string, options: Options): void {
  const isPath = (word: string): boolean =>
    isGlob(word) || /^[.:]|\*|\/$/.test(word) || existsSync(call.path(word) ?? '');
  const [created] = options.values('-b', '-B', '-c', '-C', '--create', '--force-create', '--orphan');
  const { operands, afterDashes } = options;
  const guessed = operands.filter((word, index) => created === undefined && (index > 0 || isPath(word)));
  const listed = options.has('--pathspec-from-file') || (options.has('-p', '--patch') && guessed.length === 0);
  const paths = verb === 'switch' ? [] : listed ? [unknown('the listed files')] : (afterDashes ?? guessed);
  const source = operands.length > paths.length ? operands[0] : undefined;
  if (paths.length > 0) return discard(call, paths, source === undefined ? [] : ['staged'], source);
  if (options.hasStart('-f', '--force', '--discard-changes')) resetHard(call, 'the working tree', source);
  const [replaced] = options.values('-B', '-C', '--force-create');
  if (replaced !== undefined) gitEffect(call, 'git.branch-delete', replaced, [replaced], ['moved'], source ?? 'HEAD');
  moveBaseline(call, 'git.switch', created ?? operands[0] ?? 'HEAD', [], operands[0]);
}

function stash(call: Invocation, options: Options): void {
  const [action = 'push', entry] = options.operands;
  // Dropping a stash that this command line made is one more way to discard files.
  if (among(action, 'clear drop') && call.classifier.result.effects.some(({ rule }) => rule === 'git.stash'))
    call.reach('anywhere');
  if (action === 'clear') return gitEffect(call, 'git.stash-drop', 'every stash', [], ['all']);
  if (action === 'drop') return gitEffect(call, 'git.stash-drop', entry ?? 'the latest stash', [entry ?? '0']);
  const whole =
    action === 'save' ||
    (action === 'push' && entry === undefined && !options.has('-p', '--patch', '-k', '--keep-index', '--staged'));
  const untracked = options.has('-u', '--include-untracked', '-a', '--all') ? ['untracked'] : [];
  gitEffect(
    call,
    'git.stash',
    action,
    [entry ?? '0'],
    [action, ...(options.has('-a', '--all') ? ['ignored'] : []), ...(whole ? ['whole', ...untracked] : [])],
  );
  call.reach('incidental');
}

function clean(call: Invocation, options: Options): void {
  const flags = ['-d', '-x', '-X'].filter((flag) => options.has(flag));
  const forced =
    call.args
      .join(' ')
      .match(/ -[a-zA-Z]+| --force/g)
      ?.join('')
      .match(/f/g) ?? [];
  const excluded = options.values('-e', '--exclude').map((pattern) => `--exclude=${plain(pattern)}`);
  const target = options.operands.join(' ') || 'untracked files';
  gitEffect(call, 'git.clean', target, options.operands, [
    ...flags,
    ...(forced.length > 1 ? ['-ff'] : []),
    ...excluded,
  ]);
  call.reach('anywhere');
}

function submodule(call: Invocation, options: Options, args: string[]): void {
  const [action, ...rest] = options.operands;
  if (action === 'foreach') {
    const words = args.slice(args.indexOf('foreach') + 1).filter((word) => word !== '--recursive');
    call.with({ cwd: null }).run(['eval', ...words]);
  } else if (among(action, 'deinit update') && options.hasStart('-f', '--force')) {
    gitEffect(call, 'git.submodule-discard', rest.join(' ') || 'every submodule', rest);
  }
  moveBaseline(call, 'git.integrate', `submodule ${action}`);
}

/** Follows a subcommand that can lose uncommitted work, and says whether it was one. */
export function worktreeCommand(call: Invocation, verb: string, options: Options, args: string[]): boolean {
  const { operands, has, hasStart } = options;
  const staged = hasStart('-S', '--staged') && !has('--s');
  if (verb === 'checkout' || verb === 'switch') checkout(call, verb, options);
  else if (verb === 'stash') stash(call, options);
  else if (verb === 'clean') clean(call, options);
  else if (verb === 'submodule') submodule(call, options, args);
  else if (verb === 'mv') call.run(['mv', ...args]);
  else if (verb === 'rm' && !has('--cached')) remove(call, options);
  else if (verb === 'restore' && (!staged || hasStart('-W', '--worktree'))) {
    const [source] = options.values('-s', '--source');
    const paths = operands.length > 0 ? operands : [unknown('the listed files')];
    discard(call, paths, staged ? ['staged'] : [], source);
  } else if (verb === 'worktree' && operands[0] === 'remove') {
    gitEffect(
      call,
      'git.worktree-remove',
      operands[1] ?? '',
      operands.slice(1),
      hasStart('-f', '--force') ? ['force'] : [],
    );
    call.reach('incidental');
  } else if (
    (verb === 'reset' && (hasStart('--hard') || has('--merge'))) ||
    (verb === 'read-tree' && has('-u') && has('--reset')) ||
    (verb === 'checkout-index' && has('-f', '--force') && !has('--prefix'))
  ) {
    resetHard(call, operands.join(' ') || 'HEAD', operands[0]);
    call.reach('anywhere');
  } else return false;
  return true;
}
