import { shellWord, singleQuoted } from '../../../base/text/quote.ts';
import { among } from '../core/options.ts';
import { type ToolArgument, textAt } from './arguments.ts';

const RUNS = 'run exec execute eval shell bash sh zsh terminal command cmd process spawn script powershell repl ssh';
const SHELL_TEXT = /^(commands?|cmd|command_line|shell_command)$/;
const CODE = /^(code|script|source)$/;

/** The languages that gate reads, by their names, and how each is given a program's text. */
const LANGUAGES: [names: string, runner: string][] = [
  ['shell sh bash zsh terminal', 'bash -c'],
  ['powershell pwsh', 'pwsh -Command'],
  ['python py python3', 'python3 -c'],
  ['javascript js typescript ts node nodejs', 'node -e'],
  ['ruby', 'ruby -e'],
  ['perl', 'perl -e'],
  ['php', 'php -r'],
];

const runnerFor = (names: string[]): string | undefined =>
  LANGUAGES.find(([known]) => names.some((name) => among(name, known)))?.[1];

function commandOf({ key, text, within }: ToolArgument, name: string[]): string[] {
  const language = within.language ?? within.lang ?? within.shell;
  const runner = runnerFor(typeof language === 'string' ? [language.toLowerCase()] : name);
  if (CODE.test(key)) return runner ? [`${runner} ${singleQuoted(text)}`] : [];
  if (!SHELL_TEXT.test(key)) return [];
  // Under a name in the singular, a list is one program and its arguments.
  const argv = key === 'commands' ? undefined : within[key];
  if (Array.isArray(argv)) return [argv.map((part) => shellWord(String(part))).join(' ')];
  const args = Array.isArray(within.args) ? within.args.map((part) => shellWord(String(part))) : [];
  return [`${runner?.startsWith('pwsh') ? runner : 'bash -c'} ${singleQuoted([text, ...args].join(' '))}`];
}

/** The shell commands that do what a tool does with the commands or the code that it is given. */
export function runCommands(name: string[], all: ToolArgument[]): string[] {
  if (!name.some((word) => among(word, RUNS))) return [];
  const commands = [...new Set(all.flatMap((argument) => commandOf(argument, name)))];
  const machine = textAt(all, /^(host|hostname|container(_id|_name)?|pod(_name)?|sandbox_id)$/);
  const remote = machine ?? name.find((word) => among(word, 'ssh remote'));
  return remote ? commands.map((command) => `ssh -- ${singleQuoted(remote)} ${singleQuoted(command)}`) : commands;
}
