import type { SyntaxNode } from 'unbash';
import { spend, TooMuch } from './budget.ts';
import type { ChainLink } from './effect.ts';
import { cannotEnter } from './failed-cd.ts';
import { Invocation } from './invocation.ts';
import { among } from './options.ts';
import { ShellScope } from './scope.ts';
import type { Classifier, CommandContext } from './setting.ts';
import { BREAK, derived, isGlob, isKnown, isManyProcesses, knownStart, unknown } from './words.ts';

/** One shell process. A subshell gets scopes of its own, so its `cd` and assignments stay inside it. */
export interface Shell {
  classifier: Classifier;
  source: string;
  /** What the shell itself was started with. */
  outer: CommandContext;
  cwd: string | null;
  /** Where the shell really is, after a `cd` in this statement that must fail. */
  stuckIn: string | null;
  folders: (string | null)[];
  variables: ShellScope;
  /** Inside a branch that may not run: what each variable that it has assigned was before. */
  replaced: Map<string, string | undefined> | null;
  functions: ShellScope<SyntaxNode>;
  aliases: Map<string, string>;
  /** The functions that are running. */
  calling: string[];
  depth: number;
}

export interface Flow extends ChainLink {
  stdin: string | null;
  /** The classifier's count of guesses when the pipeline began. */
  since: number | undefined;
}

/** Every field is there from the start: V8 copies an object many times slower when the copy gains one. */
export const flowOf = ({ link: { decisive, conditional, chained }, stdin }: CommandContext): Flow => ({
  decisive,
  conditional,
  chained,
  stdin,
  since: undefined,
});

export function setPositionals(variables: ShellScope, args: string[]): void {
  for (let index = 1; index < 10; index++) variables.set(String(index), args[index - 1] ?? '');
  variables.set('@', args.join(BREAK)).set('*', args.join(BREAK)).set('#', String(args.length));
}

export function newShell(classifier: Classifier, source: string, outer: CommandContext, args?: string[]): Shell {
  const variables = new ShellScope(outer.variables);
  if (args) {
    const [script = 'sh', ...rest] = args;
    setPositionals(variables.set('0', script).set('BASH_SOURCE', script), rest);
  }
  const [functions, aliases] = [new ShellScope<SyntaxNode>(), new Map()];
  return {
    classifier,
    source,
    outer,
    cwd: outer.cwd,
    stuckIn: null,
    folders: [],
    variables,
    replaced: null,
    functions,
    aliases,
    calling: [],
    depth: 0,
  };
}

export const subshell = (shell: Shell): Shell => ({
  ...shell,
  stuckIn: null,
  folders: [...shell.folders],
  variables: new ShellScope(shell.variables),
  replaced: null,
  functions: new ShellScope(shell.functions),
});

export function settingOf(shell: Shell, { stdin, decisive, conditional, chained }: Flow, text: string): CommandContext {
  const { cwd, variables } = shell;
  return { ...shell.outer, cwd, stdin, text, link: { decisive, conditional, chained }, variables };
}

export function assign(shell: Shell, name: string, value: string): void {
  if (value.length > 2 ** 20) throw new TooMuch('it gives a variable more than 1 MiB');
  if (shell.replaced?.has(name) === false) shell.replaced.set(name, shell.variables.get(name));
  shell.variables.set(name, value);
}

/** Of a variable that has one of two values, only the start that they share is known. */
function either(name: string, old: string | undefined, value: string | undefined): string | undefined {
  if (!old || value === undefined || old === value || !isKnown(value)) return value;
  const { length } = knownStart(old);
  let shared = 0;
  while (shared < length && old[shared] === value[shared]) shared++;
  return value.slice(0, shared) + unknown(`$${name}`);
}

/** Follows a branch that may not run. What it assigns is sure inside it, and in doubt after it. */
export function inBranch<T>(shell: Shell, follow: () => T): T {
  const [outer, own] = [shell.replaced, new Map<string, string | undefined>()];
  shell.replaced = own;
  const result = follow();
  shell.replaced = outer;
  for (const [name, old] of own) {
    spend(shell.classifier, 1, old?.length);
    if (outer?.has(name) === false) outer.set(name, old);
    shell.variables.set(name, either(name, old, shell.variables.get(name)));
  }
  return result;
}

function changeFolder(shell: Shell, call: Invocation): void {
  const folder = call.args.find((arg) => !/^-[LPe-]$/.test(arg)) ?? shell.variables.get('HOME') ?? '-';
  const word = folder === '-' ? (shell.variables.get('OLDPWD') ?? unknown('-')) : folder;
  shell.variables.set('OLDPWD', shell.cwd ?? unknown('$OLDPWD'));
  // Wherever `/tmp/run-$id` is, it is a temp folder.
  const temporary = /^\/tmp\/[^.]*$/.test(knownStart(word)) && !word.includes('..') && (!isKnown(word) || isGlob(word));
  const from = shell.stuckIn ?? shell.cwd;
  shell.cwd = temporary ? '/tmp/tmp.XXXXXXXXXX' : isGlob(word) ? null : call.path(word, !call.args.includes('-P'));
  shell.stuckIn = !temporary && shell.cwd !== null && cannotEnter(shell, shell.cwd) ? from : null;
}

function read({ variables }: Shell, args: string[], stdin: string | null): void {
  const names = args.filter((arg) => /^[A-Za-z_]\w*$/.test(arg));
  const line = stdin?.replace(/\n$/, '');
  const single = names.length === 1 && line !== undefined && !line.includes('\n');
  for (const name of names) variables.set(name, single && !isManyProcesses(line) ? line : derived(`$${name}`, line));
}

/** Runs a builtin that changes the shell itself, and says whether the words were one. */
export function builtin(shell: Shell, [name = '', ...args]: string[], setting: CommandContext): boolean {
  const { variables } = shell;
  const handled = name === 'shift' ? variables.get('@') : name === 'read' ? setting.stdin : shell.cwd;
  spend(shell.classifier, 0, handled?.length);
  if (among(name, 'shopt setopt') && args.some((arg) => /^(dot_?glob|glob_?dots)$/i.test(arg)))
    shell.classifier.globsHidden = !args.includes('-u');
  if (name === 'pushd') shell.folders.push(shell.cwd);
  if (name === 'cd' || name === 'chdir' || name === 'pushd')
    changeFolder(shell, new Invocation(name, args, setting, shell.classifier));
  else if (name === 'popd') shell.cwd = shell.folders.pop() ?? null;
  else if (name === 'read' || name === 'mapfile' || name === 'readarray') read(shell, args, setting.stdin);
  else if (name === 'unset') for (const arg of args) variables.set(arg, undefined);
  else if (name === 'set' && args[0] === '--') setPositionals(variables, args.slice(1));
  else if (name === 'shift' && variables.has('@'))
    setPositionals(variables, (variables.get('@') ?? '').split(BREAK).slice(Number(args[0] ?? 1)));
  else if (name === 'alias')
    for (const arg of args) shell.aliases.set(arg.split('=', 1)[0] ?? '', arg.slice(arg.indexOf('=') + 1));
  else return false;
  return true;
}
