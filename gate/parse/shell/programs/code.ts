import type { Invocation } from '../core/invocation.ts';
import { among } from '../core/options.ts';
import { asGlob, unknown } from '../core/words.ts';

/** Source code in any of the scripting languages, with its comments gone and each string replaced by `§number`. */
export interface Code {
  call: Invocation;
  text: string;
  strings: string[];
  /** Where each variable's values start. */
  assignments: Map<string, number[]>;
}

const TOKENS =
  /(?<![\w$\\])(?:#|\/\/ )[^\n]*|(?:\b([rbf]{1,2}))?("""[\s\S]*?"""|'''[\s\S]*?'''|(?<!\\)"(?:[^"\\\n]|\\.)*"|(?<!\\)'(?:[^'\\\n]|\\.)*'|(?<!\\)`(?:[^`\\]|\\.)*`)/g;

export function readCode(call: Invocation, source: string): Code {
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
export function argumentsAt({ text }: Code, start: number): string[] {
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
export function evaluate(code: Code, expression: string, depth = 0): string {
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
  // pathlib's `folder / name`, where the folder may be a call.
  const [, above, below] = /^(.*[\w)])\s*\/\s*(§\d+)$/s.exec(expression) ?? [];
  if (above !== undefined && below !== undefined) return `${inner(above)}/${inner(below)}`;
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
