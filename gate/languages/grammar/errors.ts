import type { SyntaxProblem } from '../language.ts';
import type { Node } from './node.ts';
import type { Parsed } from './parse.ts';

/** An error that spans more lines than this may have swallowed declarations. */
const SMALL_LINES = 3;

export function problemOf(error: Node): SyntaxProblem {
  if (error.start === error.end)
    return { line: error.line, message: `Missing ${error.named ? error.type : `"${error.type}"`}` };
  const [first = ''] = error.text.trim().split('\n');
  return { line: error.line, message: `Cannot read \`${first.trim().slice(0, 40)}\`` };
}

/** What kind of thing the grammar stumbled on, whatever its names and its place. */
export const kindOf = (error: Node): string =>
  [error.parent?.type, error.type, ...new Set(error.children.flatMap(({ named, type }) => (named ? [] : type)))].join(
    ' ',
  );

/** Whether the top level of a file can be trusted, though the grammar does not know all of its syntax. */
export const isReadable = ({ errors }: Parsed): boolean =>
  errors.every(
    ({ parent, text, type, start, end }) =>
      parent?.parent && text.split('\n').length <= SMALL_LINES && !(start === end && /^[)\]}]$/.test(type)),
  );
