import type { Node, Program } from '@babel/types';
import { type Common, commonTo } from '../../../base/text/common.ts';
import type { SyntaxProblem } from '../language.ts';
import { sameTree } from './nodes.ts';
import { parseScript } from './parse.ts';
import { parseAround } from './partial-parse.ts';

/** A top-level statement, and the text that its offsets count in. */
export interface Statement {
  node: Node;
  text: string;
}

export interface Script {
  path: string;
  text: string;
  statements: Statement[];
  problem?: SyntaxProblem;
  /** It was put together by `readEarlier`. */
  patched?: boolean;
  /** Its deferred bodies, by where they start. */
  bodies?: Map<number, Node>;
}

export const sourceOf = ({ node, text }: Statement): string => text.slice(node.start ?? 0, node.end ?? 0);

const statementsOf = ({ interpreter, directives, body }: Program, text: string): Statement[] =>
  [...(interpreter ? [interpreter] : []), ...directives, ...body].map((node) => ({ node, text }));

/** The syntax check and the graph read the same two texts, one after the other. Keeping any other tree only slows the collector. */
const recent: Script[] = [];
const KEPT = 8;

/** A script that was parsed in part may hide an error that a whole parse would find. */
export const endCall = (): void => void recent.splice(0);

function parseWhole(path: string, text: string): Script {
  const { program, problem } = parseScript(path, text);
  return { path, text, problem, statements: program ? statementsOf(program, text) : [] };
}

export function readScript(path: string, text: string, withLines = true): Script {
  const known = recent.find((script) => script.path === path && script.text === text && !(withLines && script.patched));
  return known ?? parseWhole(path, text);
}

/**
 * Reads an earlier version of a script by parsing only the statements that differ. Its line numbers mean nothing.
 * Each cut is at the start of a line and one whole statement clear of the edit, so none can be misread.
 */
function readEarlier(now: Script, text: string, { prefix, suffix }: Common): Script {
  const { path, statements } = now;
  if (now.problem) return parseWhole(path, text);
  const start = (index: number): number => statements[index]?.node.start ?? now.text.length;
  const isCut = (index: number): boolean =>
    now.text[start(index) - 1] === '\n' && !/Directive$/.test(statements[index]?.node.type ?? '');
  const first = statements.findLastIndex((_, index) => isCut(index) && start(index + 1) < prefix);
  const last = statements.findIndex(
    (_, index) => index > 0 && isCut(index) && start(index - 1) > now.text.length - suffix,
  );
  const offset = first < 0 ? 0 : start(first);
  const middle = text.slice(offset, last < 0 ? text.length : start(last) - now.text.length);
  const twinAt = (at: number): Node | undefined =>
    now.bodies?.get(at + offset + (at + offset < prefix ? 0 : now.text.length - text.length));
  const program = parseAround(path, middle, [prefix - offset, text.length - suffix - offset], twinAt)?.program;
  if (!program || (first > 0 && program.directives.length > 0)) return parseWhole(path, text);
  const [head, tail] = [statements.slice(0, Math.max(first, 0)), last < 0 ? [] : statements.slice(last)];
  return { path, text, patched: true, statements: [...head, ...statementsOf(program, middle), ...tail] };
}

/** Both versions of an edited script, of which little more than the edit is parsed. */
export function readVersions(path: string, before: string | null, after: string): [old: Script | null, now: Script] {
  const common = before === null ? null : commonTo(before, after);
  const blanked = common && parseAround(path, after, [common.prefix, after.length - common.suffix]);
  const now = blanked
    ? { path, text: after, statements: statementsOf(blanked.program, after), bodies: blanked.bodies }
    : parseWhole(path, after);
  const old = before !== null && common ? readEarlier(now, before, common) : null;
  recent.unshift(now, old ?? now);
  recent.splice(KEPT);
  return [old, now];
}

/** Whether two scripts differ only in comments and layout. */
export function sameMeaning(old: Script, now: Script): boolean {
  return (
    old.statements.length === now.statements.length &&
    old.statements.every((statement, index) => {
      const other = now.statements[index] as Statement;
      return sourceOf(statement) === sourceOf(other) || sameTree(statement.node, other.node);
    })
  );
}
