import type { Assignment, Command, Redirection, SyntaxNode, Word } from 'unbash';
import { spend } from './budget.ts';
import { type Expander, expandText, expandWord, substitutedInput } from './expand.ts';
import { Invocation } from './invocation.ts';
import { among } from './options.ts';
import { ShellScope } from './scope.ts';
import { assign, builtin, type Flow, type Shell, setPositionals, settingOf } from './shell.ts';
import { asSource, BREAK, isKnown, isSecret, plain, quoted, unknown } from './words.ts';

/** The walker, as a simple command calls back into it. */
interface Walker {
  walk(shell: Shell, node: SyntaxNode, flow: Flow): string | undefined;
  expander(shell: Shell, flow: Flow): Expander;
}

interface Outlet {
  word: string;
  append: boolean;
  /** It takes the standard output. */
  main: boolean;
}

function hereText(shell: Shell, here: Extract<Redirection, { type: 'HereDoc' }>, expander: Expander): string {
  const { parts, text } = here.body;
  if (!here.closing || (!here.delimiter?.quoted && text.includes('\\'))) shell.classifier.guesses++;
  const body = parts ? expandText(parts, expander) : here.delimiter?.quoted ? text : text.replace(/\\([$`\\])/g, '$1');
  return here.operator === '<<-' ? body.replace(/^\t+/gm, '') : body;
}

/** Runs `action` with the input that the redirections give, and reports where they put its output. */
export function redirected(
  shell: Shell,
  redirections: readonly Redirection[],
  call: Invocation,
  expander: Expander,
  since: number,
  action: (stdin: string | null) => string | undefined,
): string | undefined {
  const expand = (word: Word | undefined): string => (word ? expandWord(word, expander, false).join(' ') : '');
  const outlets: Outlet[] = [];
  let { stdin } = call.setting;
  for (const redirection of redirections) {
    if (redirection.type === 'HereDoc') {
      stdin = hereText(shell, redirection, expander);
      continue;
    }
    const { operator, descriptor } = redirection;
    const word = expand(redirection.target);
    if (redirection.type === 'HereString') stdin = `${word}\n`;
    else if (operator === '<')
      stdin = substitutedInput(word) ?? call.reads(word) ?? (word === '/dev/null' ? '' : unknown(`<${word}`));
    else if (operator === '<&' || (operator === '>&' && /^(\d+-?|-)$/.test(word))) {
      if (!descriptor) shell.classifier.guesses++;
    } else if (!plain(word).startsWith('>(')) {
      const main = !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 1);
      outlets.push({ word, append: operator.endsWith('>>') || operator === '<>', main });
    }
  }
  const output = action(stdin);
  const mains = outlets.filter(({ main }) => main);
  const exact = shell.classifier.guesses === since && mains.length === 1;
  for (const { word, append, main } of outlets) {
    if (!/^\/dev\/(tcp|udp)\//.test(word)) call.writesText(word, main ? output : undefined, append, exact);
    else if (/\b(ba|z|da)?sh\b/.test(call.setting.text) && !/\/(localhost|127\.)/.test(word))
      call.effect('remote.shell', word);
    else if (isSecret(output)) call.effect('secrets.send', word);
  }
  return mains.length > 0 ? '' : output;
}

function assigned(shell: Shell, { name, value, append, index }: Assignment, expander: Expander): string {
  const list = value.type !== 'Word';
  const text = list
    ? value.elements.flatMap((word) => expandWord(word, expander)).join(BREAK)
    : expandWord(value, expander, false).join(' ');
  if (index) return unknown(`$${name}`);
  return append ? (shell.variables.get(name) ?? unknown(`$${name}`)) + (list ? BREAK : '') + text : text;
}

function callFunction(walker: Walker, shell: Shell, [name = '', ...args]: string[], flow: Flow): string | undefined {
  const body = shell.functions.get(name);
  if (!body) return undefined;
  const outer = (shell.variables.get('@') ?? unknown('$@')).split(BREAK);
  spend(shell.classifier, 0, shell.variables.get('@')?.length);
  setPositionals(shell.variables, args);
  shell.calling = [...shell.calling, name];
  const output = walker.walk(shell, body, flow);
  shell.calling = shell.calling.slice(0, -1);
  setPositionals(shell.variables, outer);
  return output;
}

/** Follows one simple command, and returns what is known of its output. */
export function walkCommand(walker: Walker, shell: Shell, command: Command, flow: Flow): string | undefined {
  const { classifier } = shell;
  const since = flow.since ?? classifier.guesses;
  const expander = walker.expander(shell, flow);
  const text = shell.source.slice(command.pos, command.end);
  spend(classifier, 0, text.length);
  const words = command.name ? expandWord(command.name, expander) : [];
  const declares = among(words[0], 'export declare local readonly typeset');
  const own: [string, string][] = [];
  for (const part of [...command.prefix, ...command.args]) {
    if (part.type === 'Word') words.push(...expandWord(part, expander));
    if (part.type !== 'Assignment') continue;
    const value = assigned(shell, part, expander);
    if (!command.name || declares) assign(shell, part.name, value);
    else if (part.pos > command.name.pos) words.push(`${part.name}=${value}`);
    else own.push([part.name, value]);
  }
  const around = settingOf(shell, flow, text);
  if (own.length > 0) around.variables = new ShellScope(shell.variables, own);
  const call = new Invocation('', [], around, classifier);

  return redirected(shell, command.redirects, call, expander, since, (stdin) => {
    const [name, ...args] = words;
    const setting = { ...around, stdin };
    if (name === undefined) return stdin ?? '';
    if (shell.calling.includes(name)) {
      spend(classifier, 0, shell.source.length);
      if (shell.source.replace(/\s/g, '').includes(`${name}|${name}&`)) call.effect('system.halt', 'a fork bomb');
    } else if (shell.functions.has(name)) {
      return callFunction(walker, shell, words, { ...flow, stdin });
    }
    const alias = shell.aliases.get(name);
    if (alias !== undefined) return classifier.script([asSource(alias), ...args.map(quoted)].join(' '), setting);
    if (builtin(shell, among(name, 'builtin command') ? args : words, setting)) return '';
    classifier.result.links += around.via === undefined ? 1 : 0;
    // Only these pass on text as it is. `tee` judges its own input, so it must know of guesses made before it.
    if (!among(name, 'echo printf cat tee : true')) classifier.guesses++;
    if (name === 'tee' && classifier.guesses !== since && stdin !== null && isKnown(stdin)) setting.inexact = true;
    return classifier.run(words, setting);
  });
}
