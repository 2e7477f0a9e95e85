import type { SyntaxProblem } from '../language.ts';
import type { Node } from './node.ts';
import type { ParsedTree } from './parse.ts';

/** An error that spans more lines than this may have swallowed declarations. */
const SMALL_LINES = 3;

/** An error can reach far back from its cause, so one that spans the first line of the edit is reported there. */
export function problemOf(error: Node, text: string, editedLine: number): SyntaxProblem {
  if (error.start === error.end)
    return { line: error.line, message: `Missing ${error.named ? error.type : `"${error.type}"`}` };
  const { line: first } = error.children.find(({ children }) => children.length === 0) ?? error;
  const line = editedLine > first && editedLine < error.line + error.text.split('\n').length ? editedLine : first;
  return { line, message: `Cannot read \`${text.split('\n')[line - 1]?.trim().slice(0, 60)}\`` };
}

/** What kind of thing the grammar stumbled on, whatever its names and its place. */
export const errorKindOf = (error: Node): string =>
  [error.parent?.type, error.type, ...new Set(error.children.flatMap(({ named, type }) => (named ? [] : type)))].join(
    ' ',
  );

/** Whether the top level of a file can be trusted, though the grammar does not know all of its syntax. */
export const isReadable = ({ errors }: ParsedTree): boolean =>
  errors.every(
    ({ parent, text, type, start, end }) =>
      parent?.parent && text.split('\n').length <= SMALL_LINES && !(start === end && /^[)\]}]$/.test(type)),
  );
