import { lineCounter } from '../../../base/text/line-numbers.ts';
import { callReader } from '../calls.ts';
import type { Literal, Site } from '../outline.ts';
import { stringLiteral } from './sites.ts';

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\\.|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[\s\S]|[^`\\])*`|\w<|[()[\]{},]/g;

function literalOf(text: string): Literal {
  if (text.startsWith('...')) return '...';
  if (/^(["'])[^"'\\]*\1$/.test(text)) return stringLiteral(text.slice(1, -1));
  return /^\d+$/.test(text) ? 'number' : /^(true|false)$/.test(text) ? 'boolean' : '';
}

/** The arguments in a text that starts just inside a call's parenthesis. What cannot be counted stands as a spread. */
export function argumentsIn(text: string): Literal[] {
  const args: Literal[] = [];
  if (text[0] === ')') return args;
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    // The commas of `Map<string, number>` separate no arguments.
    if (depth === 0 && /^\w<$/.test(token)) break;
    if (depth === 0 && (token === ',' || token === ')')) {
      const argument = text
        .slice(start, index)
        .replace(/^(\s*(\/\/.*|\/\*.*?\*\/))+/, '')
        .trim();
      if (argument !== '') args.push(literalOf(argument));
      if (token === ')') return args;
      start = index + 1;
    } else if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
  }
  return [...args, '...'];
}

const isWordCharacter = (character = ''): boolean => /[\w$]/.test(character);

const isInCommentOrString = (lineSoFar: string): boolean =>
  /^\s*\/?\*|\/\/|["']/.test(lineSoFar.replace(/"[^"]*"|'[^']*'/g, ''));

/**
 * Every place that reads, calls or destructures a member of this name. It is found in the text, since parsing every user of a
 * class would take a hook call seconds. `this.member` counts only in a file that extends something.
 */
export function accesses(text: string, member: string): Site[] {
  const sites: Site[] = [];
  const destructured = /(?:(?:[,:]| =)[\w$\s,:=.'"[\]]{0,300})?\s*\}(?: = |: [A-Z])/y;
  const callAt = callReader(text, (inside) => ({ args: argumentsIn(inside) }));
  let inherits: boolean | undefined;
  const lineAt = lineCounter(text);
  for (let at = member ? text.indexOf(member) : -1; at !== -1; at = text.indexOf(member, at + member.length)) {
    const end = at + member.length;
    if (isWordCharacter(text[at - 1]) || isWordCharacter(text[end])) continue;
    const dotted = text[at - 1] === '.';
    destructured.lastIndex = end;
    if (!dotted && !destructured.test(text)) continue;
    const near = text.slice(Math.max(0, at - 300), dotted ? at - 1 : at);
    const before = near.slice(near.lastIndexOf('\n') + 1);
    if (isInCommentOrString(before) || before.endsWith('..')) continue;
    if (before.endsWith('this')) inherits ??= /\bclass \w+(<.*>)?\s+extends\b/.test(text);
    if (before.endsWith('this') && !inherits) continue;
    const args = text[end] === '(' ? callAt(end + 1).args : undefined;
    sites.push({ line: lineAt(at), member, args });
  }
  return sites;
}
