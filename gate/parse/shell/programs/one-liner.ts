import type { Invocation } from '../core/invocation.ts';
import { among } from '../core/options.ts';
import { asGlob, asSource, isKnown, secret, unknown } from '../core/words.ts';
import { runSql } from './databases.ts';

/** Source code in any of the scripting languages, with its comments gone and each string replaced by `§number`. */
interface Code {
  call: Invocation;
  text: string;
  strings: string[];
  /** Where each variable's values start. */
  assignments: Map<string, number[]>;
}

const TOKENS =
  /(?<![\w$\\])(?:#|\/\/ )[^\n]*|(?:\b([rbf]{1,2}))?("""[\s\S]*?"""|'''[\s\S]*?'''|(?<!\\)"(?:[^"\\\n]|\\.)*"|(?<!\\)'(?:[^'\\\n]|\\.)*'|(?<!\\)`(?:[^`\\]|\\.)*`)/g;
const SHELLS_OUT =
  /\b(?:system|popen|Popen|exec|exec[lv]p?e?|script|execSync|execFile|execFileSync|execa\w*|spawn|spawnSync|shell_exec|passthru|getoutput|check_call|check_output|execute|(?:subprocess|sp|§\d+\))\.(?:run|call)|(?<![.\w])run)\b\s*(?:\(\s*)?(?=[[§\w])/g;
const DELETES =
  /\b(rmtree|rm_rf|rm_r|remove_dir|remove_entry\w*|remove_tree|removedirs|rimraf(?:\.sync|Sync)?|rmSync|rmdirSync|removeSync|emptyDirSync|unlinkSync|unlink|(?:os|Deno|fse?|§\d+\))\.remove|(?:fsp?|promises|FileUtils|§\d+\))\.rm(?:dir|_f)?|File\.delete|(?<![.\w])rm(?=\s*\())\b\s*\(?\s*/g;
const WRITES =
  /\b(?:writeFile(?:Sync)?|appendFile(?:Sync)?|writeTextFile(?:Sync)?|file_put_contents|File\.write|open(?=\s*\([^()]*,\s*(?:mode\s*=\s*)?§(\d+)))\s*\(\s*/g;
const PURE_MODULES =
  'json sys re math datetime time collections itertools functools textwrap string base64 hashlib statistics pprint yaml csv uuid random';
const IMPURE =
  /\b(open|exec|eval|compile|getattr|__\w+__|require|import|process\.(?!version|platform|arch|env|argv|stdout)|Deno|Bun|fetch|fs|os|child_process)\b/;

function readCode(call: Invocation, source: string): Code {
  const strings: string[] = [];
  const text = source.replace(TOKENS, (_, prefix: string | undefined, token: string | undefined, at: number) => {
    if (token === undefined) return '';
    const width = /^("""|''')/.test(token) ? 3 : 1;
    const body = token
      .slice(width, -width)
      .replace(/\\(["'`\\])/g, '$1')
      .replaceAll('\\n', '\n');
    const holes = prefix?.includes('f') ? /\{[^{}]*\}/g : token[0] === '`' ? /[$#]\{[^{}]*\}/g : /#\{[^{}]*\}/g;
    strings.push(body.replace(holes, unknown('$VALUE')));
    // Backticks run a shell in Perl, Ruby and PHP, and after the `$` of Bun or zx.
    const runs = token[0] === '`' && (among(call.name, 'perl ruby php') || source[at - 1] === '$');
    return `${runs ? ' system ' : ''}§${strings.length - 1}`;
  });
  const assignments = new Map<string, number[]>();
  for (const { 0: whole, 1: name = '', index } of text.matchAll(/(?<![\w.$])(\$?\w+)[ \t]*=(?!=)\s*/g))
    assignments.set(name, [...(assignments.get(name) ?? []).slice(0, 1), index + whole.length]);
  return { call, text, strings, assignments };
}

/** The text of the arguments that start at a position, split at the commas of their own level. */
function argumentsAt({ text }: Code, start: number): string[] {
  const args = [''];
  let depth = 0;
  for (const char of text.slice(start, start + 600)) {
    if ('([{'.includes(char)) depth++;
    if ((')]}'.includes(char) && --depth < 0) || (depth === 0 && ';\n'.includes(char))) break;
    if (char === ',' && depth === 0) args.push('');
    else args[args.length - 1] += char;
  }
  return args.map((arg) => arg.trim());
}

/** The value of a string, a variable that is set once, the home folder, or paths joined from those. */
function evaluate(code: Code, expression: string, depth = 0): string {
  const { home } = code.call.classifier.surroundings;
  const inner = (text: string): string => (depth > 4 ? unknown('$VALUE') : evaluate(code, text.trim(), depth + 1));
  const literal = /^§(\d+)$/.exec(expression);
  if (literal) return code.strings[Number(literal[1])] ?? '';
  if (/^[\w.§()]*\b(homedir\(\)|home\(\)|Dir\.home|env\.HOME)$/.test(expression)) return home;
  if (/^[\w.§()]*\b(tmpdir\(\)|gettempdir\(\))$/.test(expression)) return '/tmp';
  if (/^[\w.]*\bmkdtemp\w*\(/.test(expression)) return '/tmp/tmp.XXXXXXXXXX';
  if (/^[\w.]*\b(getcwd|cwd)\(\)$/.test(expression)) return '.';
  const pattern = /^(?:\w+\.)?glob\s*\(?(§\d+)\)?$/.exec(expression)?.[1];
  if (pattern) return asGlob(inner(pattern));
  const variable = /(?:environ|ENV|env|getenv)(?:\.get)?[[({]§(\d+)[\])}]$/.exec(expression);
  if (variable) return code.strings[Number(variable[1])] === 'HOME' ? home : unknown('$VALUE');
  const [, helper, list] =
    /^[\w.]*\b(expanduser|expand_path|join|resolve|abspath|Path|str)\((.*)\)$/s.exec(expression) ?? [];
  if (list !== undefined) {
    const joined = argumentsAt({ ...code, text: list }, 0)
      .map(inner)
      .join('/');
    return helper?.startsWith('expand') ? joined.replace(/^~/, home) : joined;
  }
  if (/\+| \/ /.test(expression) && !/[([]/.test(expression.replaceAll('()', '')))
    return expression
      .split(' / ')
      .map((part) => part.split('+').map(inner).join(''))
      .join('/');
  const [only, another] = code.assignments.get(expression) ?? [];
  return only === undefined || another !== undefined ? unknown('$VALUE') : inner(argumentsAt(code, only)[0] ?? '');
}

function shellOut(code: Code, args: string[]): void {
  const words = args
    .filter((arg) => !/^(\w+\s*=|\{|\(|function)/.test(arg))
    .flatMap((arg) => (arg.startsWith('[') ? argumentsAt({ ...code, text: arg.slice(1) }, 0) : [arg]))
    .map((arg) => evaluate(code, arg));
  // `execvp` and its kin take the program's name twice.
  if (words[0] === words[1]) words.shift();
  const [first = ''] = words;
  const call = args.some((arg) => /\bcwd\b/.test(arg)) ? code.call.with({ cwd: null }) : code.call;
  if (/^\s*(drop|truncate|delete from|alter)\s/i.test(first)) {
    if (!code.strings.includes(':memory:')) runSql(call, [first]);
  } else if (/^[\w./~]/.test(first)) {
    if (words.length > 1 && !first.includes(' ')) call.with({ stdin: '' }).run(words);
    else call.with({ stdin: '' }).script(asSource(first));
  }
}

function deletes(code: Code, match: RegExpExecArray): void {
  const { call, text } = code;
  const name = match[1] ?? '';
  const [first = '', ...rest] = argumentsAt(code, match.index + match[0].length);
  const receiver = /(Path\([^()]*\)|\w+)\.$/.exec(text.slice(Math.max(0, match.index - 80), match.index))?.[1];
  const subject = name === 'unlink' && (first === '' || first.includes('=')) ? receiver : first;
  const mentioned = !match[0].includes('(') && !/^([§$]|Dir\.|ENV|glob\b)/.test(first);
  if (!subject || mentioned) return;
  const recursive = /tree|rm_r|dirs?$|entry|rimraf|removeSync|emptyDir/.test(name) || rest.join().includes('recursive');
  const path = evaluate(code, subject);
  call.deletes(name.startsWith('rimraf') ? asGlob(path) : path, recursive);
}

/** Whether the code can only compute and print: it imports nothing that reaches a file or a process. */
function isPure({ call, text }: Code): boolean {
  const modules = /\b(?:from\s+(\w+)\s+import\s+[\w, ]+|import\s+([\w, ]+))/g;
  const rest = text.replace(modules, (whole, from?: string, list?: string) =>
    (from ?? list ?? '').split(',').every((name) => among(name.trim(), PURE_MODULES)) ? '' : whole,
  );
  return /^(python|node)/.test(call.name) && !IMPURE.test(rest);
}

/** Finds the commands, deletes and writes in a program's text. It is a search for well-known calls, not an interpreter. */
export function followCode(call: Invocation, source: string): void {
  const code = readCode(
    call,
    asSource(source)
      .slice(0, 200_000)
      .replace(/(?:\bqx|%x)[({]([^)}]{0,2000})[)}]/g, '`$1`'),
  );
  const { text, strings } = code;
  if (isKnown(source) && isPure(code)) return;
  call.opaque();
  for (const match of text.matchAll(SHELLS_OUT)) shellOut(code, argumentsAt(code, match.index + match[0].length));
  for (const match of text.matchAll(DELETES)) deletes(code, match);
  for (const match of text.matchAll(WRITES)) {
    const path = evaluate(code, argumentsAt(code, match.index + match[0].length)[0] ?? '');
    const writes = match[1] === undefined || /^([wax]|r.?\+)[bt+]*$/.test(strings[Number(match[1])] ?? '');
    if (writes && isKnown(path)) call.writes(path);
  }
  for (const [, path = ''] of text.matchAll(/(Path\([^()]*\))\.write_(?:text|bytes)\b/g))
    if (isKnown(evaluate(code, path))) call.writes(evaluate(code, path));
  const key =
    call.setting.via === undefined && /\b(open|read\w*)\b/.test(text)
      ? strings.find((word) => call.namesSecret(word))
      : undefined;
  if (key === undefined) return;
  call.effect(
    /\b(requests\.(post|put)|urlopen|fetch|socket|https?\.request)\b/.test(text) &&
      /\b(data|body|files|send\w*)\b/.test(text)
      ? 'secrets.send'
      : 'secrets.read',
    key,
  );
  call.output = secret();
}
