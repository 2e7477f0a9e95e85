import { shellWord, singleQuoted } from '../../../base/text/quote.ts';
import { among } from '../core/options.ts';
import { isSql, type ToolArgument, textAt } from './arguments.ts';
import { hasWord, LOOKS } from './names.ts';

const TERMINALS = 'shell bash sh zsh terminal process powershell repl ssh tmux pty';
const RUNS = `run exec execute eval command cmd cli spawn script ${TERMINALS}`;
/** Programs that servers offer as one tool, which takes their arguments. */
const WRAPPED = 'git gh glab kubectl helm docker aws gcloud az terraform tofu npm pnpm adb';
const SHELL_TEXT = /^(commands?|cmd|command_line|(shell|cli)_command|argv)$/;
const CODE = /^(code|script|source)$/;
const TYPED = /^(input|keys|keystrokes|text|chars|data)$/;

/** The languages that gate reads, by their names, and how each is given a program's text. */
const LANGUAGES: [names: string, runner: string][] = [
  ['shell shellscript sh bash zsh terminal', 'bash -c'],
  ['powershell pwsh', 'pwsh -Command'],
  ['python py python3 ipython jupyter', 'python3 -c'],
  ['javascript js typescript ts node nodejs bun deno', 'node -e'],
  ['ruby', 'ruby -e'],
  ['perl', 'perl -e'],
  ['php', 'php -r'],
];

const runnerFor = (names: string[]): string | undefined => LANGUAGES.find(([known]) => hasWord(names, known))?.[1];

const joined = (words: unknown): string =>
  Array.isArray(words)
    ? words.map((part) => shellWord(String(part))).join(' ')
    : typeof words === 'string'
      ? words
      : '';

const inShell = (text: string): string => `bash -c ${singleQuoted(text)}`;

/** A notebook's cell hands its `!` lines to a shell, or all of itself after `%%bash`. */
function python(text: string): string[] {
  const [, whole] = /^%%(?:ba)?sh\b.*\n([\s\S]*)/.exec(text.trimStart()) ?? [];
  if (whole !== undefined) return [inShell(whole)];
  const lines = text.split('\n').flatMap((line) => /^\s*!(.+)/.exec(line)?.[1] ?? []);
  return [`python3 -c ${singleQuoted(text)}`, ...lines.map(inShell)];
}

function languageOf({ within }: ToolArgument): string | undefined {
  const given = within.language ?? within.languageId ?? within.lang ?? within.interpreter ?? within.shell;
  return typeof given === 'string' ? given.toLowerCase().replace(/^.*\//, '') : undefined;
}

function commandOf(argument: ToolArgument, name: string[]): string[] {
  const { key, text, within } = argument;
  const language = languageOf(argument);
  const runner = runnerFor(language === undefined ? name : [language]);
  if (CODE.test(key))
    return runner?.startsWith('python') ? python(text) : runner ? [`${runner} ${singleQuoted(text)}`] : [];
  if (!SHELL_TEXT.test(key)) return [];
  if (hasWord(name, 'redis valkey')) return [inShell(`redis-cli ${text}`)];
  // Under a name in the singular, a list is one program and its arguments.
  const argv = key === 'commands' ? undefined : within[key];
  const line = Array.isArray(argv) ? joined(argv) : `${text} ${joined(within.args)}`.trim();
  const command = runner?.startsWith('pwsh') ? `${runner} ${singleQuoted(line)}` : inShell(line);
  return [typeof within.stdin === 'string' ? `printf %s ${singleQuoted(within.stdin)} | ${command}` : command];
}

/** Keys for a terminal, and code that comes with no language. */
function guessOf(argument: ToolArgument, name: string[]): string[] {
  const { key, text } = argument;
  // In `process_text`, the word is a verb.
  const types = hasWord(name, TERMINALS) && (!name.includes('process') || hasWord(name, 'interact send write input'));
  if (TYPED.test(key)) return types ? [inShell(text.replace(/<enter>|\r/gi, '\n'))] : [];
  if (!CODE.test(key) || languageOf(argument) || runnerFor(name)) return [];
  if (hasWord(name, 'browser page playwright puppeteer chrome')) return [];
  return key === 'script' ? [inShell(text)] : python(text);
}

/** The command of a tool such as `kubectl_generic` or `run_gcloud_command`, whose input may leave the program's name out. */
function wrappedCommand(name: string[], all: ToolArgument[]): string | undefined {
  const program = name.find((word) => among(word, WRAPPED));
  const given = all.find(({ key }) => SHELL_TEXT.test(key) || key === 'args');
  const isGeneral = name.every((word) => word === program || among(word, 'run execute call command cli generic'));
  // In `docker_run`, `run` is the program's own verb.
  if (!program || !given || !isGeneral || name.join() === `${program},run`) return undefined;
  const { command, cli_command, subCommand, resourceType, name: subject, args } = given.within;
  const line = [command ?? cli_command, subCommand, resourceType, subject, args].map(joined).join(' ').trim();
  return inShell(line.startsWith(`${program} `) ? line : `${program} ${line}`);
}

interface RunCommands {
  commands: string[];
  /** Some of the text may be in another language than it is read in. */
  guessed: boolean;
}

/** The shell commands that do what a tool does with the commands, the code or the request that it is given. */
export function runCommands(server: string[], tool: string[], all: ToolArgument[]): RunCommands {
  const name = [...server, ...tool];
  const [method, url] = [textAt(all, /^method$/), textAt(all, /^url$/)];
  if (url && method?.toUpperCase() === 'DELETE')
    return { commands: [`curl -X DELETE --url ${singleQuoted(url)}`], guessed: false };
  const machine = textAt(all, /^(host|hostname|container(_id|_name)?|pod(_name)?|sandbox_id)$/);
  const wrapped = machine ? undefined : wrappedCommand(tool, all);
  if (wrapped) return { commands: [wrapped], guessed: false };
  const onlyLooks = hasWord(tool, LOOKS) && !hasWord(tool, 'run exec execute eval send');
  if (onlyLooks || !hasWord(name, RUNS)) return { commands: [], guessed: false };

  const texts = all.filter(({ text }) => !isSql(text));
  const given = texts.flatMap((argument) => commandOf(argument, name));
  const guesses = given.length > 0 ? [] : texts.flatMap((argument) => guessOf(argument, name));
  const commands = [...new Set([...given, ...guesses])];
  const remote = machine ?? name.find((word) => among(word, 'ssh remote'));
  return {
    commands: remote ? commands.map((text) => `ssh -- ${singleQuoted(remote)} ${singleQuoted(text)}`) : commands,
    guessed: guesses.length > 0,
  };
}
