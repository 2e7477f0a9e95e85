import { lineCounter } from '../../../base/text/line-numbers.ts';
import { codeOnly } from '../lexical.ts';

/** A path, as in `crate::a::B`. */
export type Path = string[];

/** One leaf of a `use` tree. Its name is `*` for a glob, and `_` when it has none. */
export interface Leaf {
  path: Path;
  name: string;
  line: number;
}

export const plainName = (text: string): string => (text === '$crate' ? 'crate' : text.replace(/^r#/, ''));

/** What a `use` or `extern crate` brings in. It is read from text, which serves for those inside a macro's call too. */
export function leavesOf(text: string, firstLine: number): Leaf[] {
  const code = text.includes('/') ? codeOnly('.rs', text) : text;
  const leaves: Leaf[] = [];
  const prefixes: Path[] = [];
  let [path, line, at]: [Path, number, number] = [[], firstLine, firstLine];
  let alias: string | undefined;
  let state: 'before' | 'path' | 'alias' = 'before';
  for (const [token] of code.matchAll(/\bextern\s+crate\b|[\w\u0080-\uffff$#]+|[{},;*\n]/g)) {
    if (token === '\n') line++;
    else if (state === 'before') state = token === 'use' || /^extern\s/.test(token) ? 'path' : state;
    else if (token === 'as') state = 'alias';
    else if (token === '{') [path] = [[], prefixes.push(path)];
    else if (!'},;'.includes(token)) {
      if (state === 'alias') alias = plainName(token);
      else path.push(plainName(token));
      at = line;
    } else {
      const whole = [...prefixes.flat(), ...path];
      const last = whole.at(-1) === 'self' || whole.at(-1) === '*' ? whole.pop() : undefined;
      if (path.length > 0 && whole.length > 0)
        leaves.push({ path: whole, name: last === '*' ? last : (alias ?? (whole.at(-1) as string)), line: at });
      if (token === '}') prefixes.pop();
      [path, alias, state] = [[], undefined, 'path'];
    }
  }
  return leaves;
}

/** Every `use`, `extern crate` and `mod x;` in a text that was not parsed. */
export function statementsIn(text: string, firstLine: number): { text: string; line: number }[] {
  const code = codeOnly('.rs', text);
  const lineAt = lineCounter(code, firstLine);
  const pattern = /\b(?:pub(?:\([^()]*\))?\s+)?(?:(?:use|extern\s+crate)\s[^;()=]{1,4000}|mod\s+\w+\s*);/g;
  return [...code.matchAll(pattern)].map(({ 0: found, index }) => ({ text: found, line: lineAt(index) }));
}

export const moduleIn = (statement: string): string | undefined => /\bmod\s+(\w+)\s*;$/.exec(statement)?.[1];

/** A path's last name may be a module, or an item of the one before. */
export function skim(text: string): { specifier: string; line: number }[] {
  return statementsIn(text, 1).flatMap(({ text: statement, line }) => {
    const child = moduleIn(statement);
    const paths = child
      ? [['self', child]]
      : leavesOf(statement, line).flatMap(({ path }) => [path, path.slice(0, -1)]);
    return paths.filter((path) => path.length > 0).map((path) => ({ specifier: path.join('::'), line }));
  });
}
