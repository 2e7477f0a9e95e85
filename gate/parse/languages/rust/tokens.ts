import type { Node } from '../grammar/node.ts';
import { required } from '../grammar/unparsed.ts';
import type { How, Walk } from '../grammar/walk.ts';
import type { Literal } from '../outline.ts';
import { refer, referThrough, referToMacro } from './refer.ts';

const LITERALS = new Map<string, Literal>([
  ['string_literal', 'string'],
  ['raw_string_literal', 'string'],
  ['integer_literal', 'number'],
  ['float_literal', 'number'],
  ['boolean_literal', 'boolean'],
  ['remaining_field_pattern', '...'],
]);

export const literalOf = ({ type }: Node): Literal => LITERALS.get(type) ?? '';

const isName = (token: Node | undefined): token is Node =>
  !!token && (/^(identifier|self|super|crate|default|union|gen)$/.test(token.type) || token.text === '$crate');

/** The arguments of what reads as a call. Closures, type arguments and repetitions have commas that separate none. */
function callOf(list: Node | undefined): How | undefined {
  if (list?.type !== 'token_tree' || !list.text.startsWith('(')) return undefined;
  const groups: Node[][] = [[]];
  for (const token of list.children.slice(1, -1)) {
    if (/^(\||<|\.\.|token_repetition)$/.test(token.type)) return { args: ['...'] };
    if (token.type === ',') groups.push([]);
    else if (!token.type.endsWith('comment')) groups.at(-1)?.push(token);
  }
  return { args: groups.flatMap(([first, second]) => (first ? (second ? '' : literalOf(first)) : [])) };
}

/** The paths in the tokens of a macro's call or rule, which the grammar does not read as code. */
export function visitTokens({ children }: Node, walk: Walk): void {
  for (let at = 0; at < children.length; at++) {
    const [token, before] = [required(children[at]), children[at - 1]?.type ?? ''];
    if (/^token_(tree|repetition)$/.test(token.type)) visitTokens(token, walk);
    else if (/^(if|while|for|&&)$/.test(token.type)) walk.branches++;
    if (!isName(token)) continue;
    const chain = [token];
    for (; children[at + 1]?.type === '::' && isName(children[at + 2]); at += 2) chain.push(required(children[at + 2]));
    const next = children[at + 1];
    if (before === '.') {
      const value = children[at - 3]?.type === '.' ? undefined : children[at - 2];
      if (isName(value)) referThrough(walk, walk.local(value.text)?.type, token, callOf(next));
    } else if (next?.type === '!' && children[at + 2]?.type === 'token_tree') referToMacro(walk, chain);
    else if (/^(let|mut)/.test(before) && chain.length === 1 && /^[a-z]/.test(token.text)) walk.declare(token.text);
    else if (
      !/^(fn|struct|enum|mod|'|\$)$/.test(before) &&
      (chain.length > 1 || !/^[:=]$/.test(next?.type ?? '') || /^[A-Z]/.test(token.text))
    )
      refer(walk, chain, callOf(next));
  }
}
