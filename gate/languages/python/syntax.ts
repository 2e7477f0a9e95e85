import type { Node } from '../grammar/node.ts';
import type { SyntaxProblem } from '../language.ts';
import { codeOnly } from '../lexical.ts';

/** The text with what the grammar does not know blanked or respelled. Every line keeps its number. */
export function mend(text: string): string {
  const code = codeOnly('.py', text);
  const chars = text.split('');
  const blank = (start: number, end: number): void => {
    for (let at = start; at < end; at++) if (chars[at] !== '\n') chars[at] = ' ';
  };
  // The defaults of type parameters.
  for (const { 1: head = '', 2: list = '', index } of code.matchAll(
    /^([ \t]*(?:class|(?:async )?def|type) \w+\[)((?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])*)\]/gm,
  ))
    for (const found of list.matchAll(/=(?:[^,[\]()]|[[(](?:[^[\]]|\[[^[\]]*\])*?[\])])*/g))
      blank(index + head.length + found.index, index + head.length + found.index + found[0].length);
  return chars.join('');
}

function indentFault(block: Node): SyntaxProblem | undefined {
  const statements = block.items;
  if (block.parent && statements.length === 0)
    return { line: block.parent.line, message: 'Expected an indented block' };
  const column = block.parent ? statements[0]?.column : 0;
  const stray = statements.find((node, at) => {
    const gap = block.text.slice((statements[at - 1]?.end ?? block.start) - block.start, node.start - block.start);
    return (
      node.column !== column &&
      (at === 0 ? node.line > 1 && node.column > 1 : /\n[ \t]*$/.test(gap) && !gap.includes('\\'))
    );
  });
  return stray && { line: stray.line, message: 'Unexpected indentation' };
}

function ownFault(node: Node): SyntaxProblem | undefined {
  const first = (message: string, opens: RegExp, isWrong: (item: Node) => boolean): SyntaxProblem | undefined => {
    const { items } = node;
    const from = items.findIndex(({ type }) => opens.test(type));
    const wrong = from === -1 ? undefined : items.slice(from).find(isWrong);
    return wrong && { line: wrong.line, message };
  };
  switch (node.type) {
    case 'root':
    case 'block':
      return indentFault(node);
    case 'if_statement':
    case 'try_statement':
      if (node.type === 'try_statement' && node.items.length < 2)
        return { line: node.line, message: 'Expected `except` or `finally`' };
      return first('Unexpected indentation', /_clause$/, ({ column }) => column !== node.column);
    case 'argument_list':
      return first(
        'A positional argument follows a keyword argument',
        /^keyword_argument$/,
        ({ type }) => !/^keyword_argument$|_splat$/.test(type) && !node.text.includes('*'),
      );
    case 'parameters': {
      const star = node.items.find(({ text }) => text.startsWith('*'))?.start ?? node.end;
      return first(
        'A parameter without a default follows one with a default',
        /default_parameter$/,
        ({ type, start }) => start < star && /^(identifier|typed_parameter)$/.test(type),
      );
    }
    default:
      return undefined;
  }
}

/** The grammar accepts almost any indentation, which is what an edit most often gets wrong. */
export function fault(node: Node, start: number, end: number): SyntaxProblem | undefined {
  let found = ownFault(node);
  const { items } = node;
  for (const [at, child] of items.entries()) {
    // An edit can empty the block of the statement before it, or leave the one after it astray.
    const touches = (items[at + 1]?.start ?? end) >= start && (items[at - 1]?.end ?? start) <= end;
    if (!found && touches && child.type !== 'string') found = fault(child, start, end);
  }
  return found;
}
