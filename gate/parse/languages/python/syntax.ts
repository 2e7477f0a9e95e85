import type { Node } from '../grammar/node.ts';
import { respell } from '../grammar/respell.ts';
import type { SyntaxProblem } from '../language.ts';
import { blank, codeOnly } from '../lexical.ts';

const respelled = respell('py', [
  // The defaults of type parameters.
  [
    /\[(?<=^[ \t]*(?:class|(?:async )?def|type) \w+\[)(?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\]){0,1000}\]/gm,
    (list) => list.replace(/=(?:[^,[\]()]|[[(](?:[^[\]]|\[[^[\]]*\])*?[\])])*/g, blank),
  ],
  [/\*\*(?<=\{\s*\*\*)(?=[\w.()[\]]+\s+for\b)/g, ' *'],
]);

/** Inside brackets a line may start anywhere, but the grammar can take one that starts further left for the end of a block. */
function withBracketsIndented(text: string): string {
  let [made, from, depth] = ['', 0, 0];
  for (const { 0: token, index } of codeOnly('.py', text).matchAll(/"[^"]*"|[()[\]{}\n]/g)) {
    if (token === '\n' && depth > 0)
      [made, from] = [`${made}${text.slice(from, index + 1)}${' '.repeat(64)}`, index + 1];
    else depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
  }
  return depth === 0 ? made + text.slice(from) : text;
}

export const mend = (text: string): string =>
  withBracketsIndented(respelled(text))
    .replace(/^([ \t]*)lazy +(?=import |from )/gm, '$1')
    // In an f-string, this is a format that pads with `=`.
    .replace(/:=(?<=\bfr?["'].{0,400}\{[\w.]+:=)/gi, ':_');

function indentFault(block: Node): SyntaxProblem | undefined {
  const statements = block.items;
  if (
    block.parent &&
    (statements[0]?.column ?? -1) <= block.parent.column &&
    (statements[0]?.line ?? 0) !== block.parent.line
  )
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
