import type { BlockStatement, Node, Program } from '@babel/types';
import { type Deferred, deferredIn, eachChild, fieldsOf, lineOf } from './nodes.ts';
import { parseScript } from './parse.ts';

// Most of a file is the bodies of functions that an edit does not touch. They are guessed from the indentation, blanked for
// the parser, which confirms the guess, and parsed one by one only if something looks inside.

/** A line that ends a function's signature and opens its body. */
const OPENING =
  /^([ \t]*)(?![ \t]|(?:if|for|while|switch|else|with)\b|[}/]|\* ).{0,300}\)(?::.{0,300}[\w>\]})"'])? (?:=> )?\{\r?$/gm;
/** A shorter body is parsed sooner than it is set aside. */
const SHORTEST = 60;

/** The start and end of each body that lies clear of an edit. */
function holesIn(text: string, from: number, to: number): Map<number, number> {
  const holes = new Map<number, number>();
  const opening = new RegExp(OPENING);
  let passed = false;
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    const start = found.index + found[0].lastIndexOf('{');
    const closing = `\n${found[1]}}`;
    const end = text.indexOf(closing, start) + closing.length;
    if (end < start + closing.length) break;
    // What a body may say depends on its signature, as with `await`, and on its class, as with `super()`.
    const clear = end <= from || passed;
    if (clear && end - start >= SHORTEST && !text.slice(start, end).includes('super(')) holes.set(start, end);
    passed ||= end > to;
    opening.lastIndex = end;
  }
  return holes;
}

function parseBody(path: string, { source, text }: Deferred): BlockStatement {
  const [wrapper] = parseScript(path, text, true).program?.body ?? [];
  if (wrapper?.type === 'FunctionDeclaration') return wrapper.body;
  // It was broken before the edit, and may use any name that it spells.
  const words = source.match(/[A-Za-z_$][\w$]*/g) ?? [];
  return { type: 'BlockStatement', directives: [], body: words.map((name) => ({ type: 'Identifier', name })) } as never;
}

function defer(path: string, source: string, owner: Node, block: Node, twin: Node | undefined): void {
  const { async, generator } = fieldsOf(owner);
  const head = `${async ? 'async ' : ''}function${generator ? '*' : ''} _()`;
  const known = twin && deferredIn(twin);
  const shared = known?.source === source && known.text.trimStart().startsWith(head);
  const deferred = shared ? known : { source, text: '\n'.repeat(lineOf(block) - 1) + head + source, shared: false };
  deferred.shared = shared;
  let parsed = shared ? (twin as BlockStatement) : undefined;
  const part = (key: 'body' | 'directives'): PropertyDescriptor => ({
    get() {
      parsed ??= parseBody(path, deferred);
      return parsed[key];
    },
  });
  Object.defineProperties(block, { deferred: { value: deferred }, body: part('body'), directives: part('directives') });
}

interface PartialParse {
  program: Program;
  /** The deferred bodies, by where they start. */
  bodies: Map<number, Node>;
}

/**
 * Parses a text of which only the range `from` to `to` is new. `twinAt` gives the other version's body for a place in this one.
 * Undefined if it does not parse, or if a guess was wrong.
 */
export function parseAround(
  path: string,
  text: string,
  [from, to]: [number, number],
  twinAt?: (start: number) => Node | undefined,
): PartialParse | undefined {
  const holes = holesIn(text, from, to);
  let blanked = '';
  for (const [start, end] of holes) {
    const blank = text.slice(start + 1, end - 1).replace(/.+/g, (line) => ' '.repeat(line.length));
    blanked += text.slice(blanked.length, start + 1) + blank;
  }
  const { program } = parseScript(path, blanked + text.slice(blanked.length));
  if (!program) return undefined;
  const starts = [...holes.keys()];
  const owners: [Node, Node][] = [];
  const visit = (node: Node): void => {
    // The tree is walked in the text's order, and only down to the next hole.
    const next = starts[owners.length] ?? Number.POSITIVE_INFINITY;
    if ((node.start ?? 0) > next || (node.end ?? 0) <= next) return;
    const body = /Function|Method/.test(node.type) ? (fieldsOf(node).body as Node | undefined) : undefined;
    if (body?.type === 'BlockStatement' && body.start === next && body.end === holes.get(next))
      owners.push([node, body]);
    else eachChild(node, visit);
  };
  visit(program);
  if (owners.length < holes.size) return undefined;
  const bodies = new Map<number, Node>();
  for (const [owner, block] of owners) {
    const start = block.start ?? 0;
    defer(path, text.slice(start, block.end ?? 0), owner, block, twinAt?.(start));
    bodies.set(start, block);
  }
  return { program, bodies };
}
