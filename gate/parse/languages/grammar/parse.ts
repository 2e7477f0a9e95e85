import { commonTo } from '../../../base/text/common.ts';
import type { GrammarRules } from './dialect.ts';
import { Engine } from './engine.ts';
import { descendants, Node, type SourceText } from './node.ts';
import { Unparsed } from './unparsed.ts';

/** Recovering from errors can take minutes on text that is nothing like the language. */
const PATIENCE_MS = 4000;
/** A scanner can go over such a run again from each of its characters, and the parser looks at no clock meanwhile. */
const LONG_BLANK = /(?<!\s)\s{2000}/;
/** After this many characters, a call is reading a repository and not an edit. */
const BULK = 2 ** 21;
/** The syntax check and the graph read the same texts, one after the other. */
const KEPT = 6;

let read = 0;
/** The last text that ran out of time, which the next reader need not wait for again. */
let hopeless: string | undefined;

/** Many small edits do not add up to a repository, whose optimised parser takes much memory. */
export function endCall(): void {
  [read, hopeless] = [0, undefined];
}

export interface ParsedTree {
  path: string;
  text: string;
  root: Node;
  /** The outermost nodes that the grammar does not allow, and the empty ones that it put in for what is missing. */
  errors: Node[];
}

/** The part of a text that differs from another: from `start` to `end`, where the other has `start` to `otherEnd`. */
export function differingPart(text: string, other: string): { start: number; end: number; otherEnd: number } {
  const { prefix: start, suffix } = commonTo(text, other);
  return { start, end: text.length - suffix, otherEnd: other.length - suffix };
}

function pointAt(text: string, index: number): [row: number, column: number] {
  let [row, start] = [0, 0];
  for (let at = text.indexOf('\n'); at !== -1 && at < index; at = text.indexOf('\n', at + 1))
    [row, start] = [row + 1, at + 1];
  return [row, index - start];
}

/** A copy of a tree, marked where `text` differs from it. */
function editedCopy({ engine, address, text: old }: SourceText, text: string): number {
  const { start, end, otherEnd } = differingPart(text, old);
  const copy = engine.calls.ts_tree_copy(address);
  const points = [...pointAt(old, start), ...pointAt(old, otherEnd), ...pointAt(text, end)];
  engine.words.set([...points, start, otherEnd, end], engine.buffer);
  engine.calls.ts_tree_edit_wasm(copy);
  return copy;
}

function errorsIn(root: Node): Node[] {
  const errors: Node[] = [];
  const stack = root.hasError() ? [root] : [];
  for (let node = stack.pop(); node; node = stack.pop()) {
    const faulty = node.type === 'ERROR' ? [] : node.children.filter((child) => child.hasError());
    if (faulty.length === 0) errors.push(node);
    for (const child of faulty.reverse()) stack.push(child);
  }
  return errors;
}

/** Returns a function that parses, or throws `Unparsed`. */
export function parserFor({ grammar, mend }: GrammarRules): (path: string, text: string) => ParsedTree {
  const recent: (ParsedTree & { source: SourceText })[] = [];
  let engine: Engine | undefined;

  function run(on: Engine, text: string, like?: SourceText): { source: SourceText; root: Node; errors: Node[] } {
    const edited = like ? editedCopy(like, text) : 0;
    const address = text === hopeless ? 0 : on.parse(text, edited, PATIENCE_MS);
    if (edited) on.calls.ts_tree_delete(edited);
    if (address === 0) {
      hopeless = text;
      throw new Unparsed('takes too long to parse');
    }
    const source = { engine: on, address, text };
    const root = Node.rootOf(source);
    // What the parser makes of an error depends on what it reuses, and the same text must always get the same answer.
    if (!like || !root.hasError()) return { source, root, errors: errorsIn(root) };
    on.calls.ts_tree_delete(address);
    return run(on, text);
  }

  return (path, text) => {
    const known = recent.find((parsed) => parsed.path === path && parsed.text === text);
    if (known) return known;
    if (LONG_BLANK.test(text)) throw new Unparsed('has 2,000 blanks in a row');
    read += text.length;
    try {
      if (!engine || (read > BULK && !engine.optimised)) engine = new Engine(grammar, read > BULK);
      const like = recent.find((other) => other.path === path && other.source.engine === engine && !other.errors[0]);
      let made = run(engine, text, like?.source);
      const mended = made.errors[0] && mend?.(text);
      if (mended && mended !== text) {
        engine.calls.ts_tree_delete(made.source.address);
        made = run(engine, mended);
      }
      const parsed = { path, text, ...made };
      const dropped = recent.unshift(parsed) > KEPT ? recent.pop() : undefined;
      // Someone may still hold a node of it, so all of them are copied out first.
      if (dropped) descendants(dropped.root);
      dropped?.source.engine.calls.ts_tree_delete(dropped.source.address);
      return parsed;
    } catch (error) {
      // WebAssembly may be switched off, or get no memory. A trap leaves that memory in no known state.
      engine = undefined;
      throw error instanceof Unparsed ? error : new Unparsed(`could not be parsed (${(error as Error).message})`);
    }
  };
}
