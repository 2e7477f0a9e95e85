import type { Engine } from './engine.ts';

/** A tree in the parser's memory. */
export interface SourceText {
  engine: Engine;
  address: number;
  text: string;
}

const NONE: Node[] = [];

/** A node of a syntax tree. Its children are copied out of the parser when they are first asked for. */
export class Node {
  private kids: Node[] | undefined;

  constructor(
    private readonly source: SourceText,
    readonly parent: Node | undefined,
    readonly type: string,
    /** False for keywords and punctuation. */
    readonly named: boolean,
    /** Its role in its parent, or ''. */
    readonly field: string,
    private readonly id: number,
    readonly start: number,
    readonly end: number,
    readonly line: number,
    readonly column: number,
    private readonly alias: number,
  ) {
    this.kids = named ? undefined : NONE;
  }

  static rootOf(source: SourceText): Node {
    const { engine, address, text } = source;
    engine.calls.ts_tree_root_node_wasm(address);
    const [id = 0, start = 0, row = 0, column = 0] = engine.words.subarray(engine.buffer, engine.buffer + 4);
    return new Node(source, undefined, 'root', true, '', id, start, text.length, row + 1, column, 0);
  }

  /** A name that stands in no file. */
  static word(text: string, line: number): Node {
    return new Node({ text } as SourceText, undefined, 'identifier', false, '', 0, 0, text.length, line, 0, 0);
  }

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  /** All of them, with punctuation and comments. */
  get children(): Node[] {
    this.kids ??= this.expand();
    return this.kids;
  }

  /** The named children, without comments. */
  get items(): Node[] {
    return this.children.filter(
      ({ named, type }) => named && !type.endsWith('comment') && type !== 'line_continuation',
    );
  }

  /** The first child with this role. */
  get(field: string): Node | undefined {
    for (const child of this.children) if (child.field === field) return child;
    return undefined;
  }

  all(field: string): Node[] {
    return this.children.filter((child) => child.field === field && child.named);
  }

  /** The first child of this type, which may be a keyword. */
  find(type: string): Node | undefined {
    for (const child of this.children) if (child.type === type) return child;
    return undefined;
  }

  /** A name inside this node's text, as in a string that holds a type. */
  part(offset: number, length: number): Node {
    const start = this.start + offset;
    return new Node(this.source, this, 'identifier', false, '', 0, start, start + length, this.line, this.column, 0);
  }

  /** Whether it holds, or is, something that the grammar does not allow. Only a tree that was just parsed can tell. */
  hasError(): boolean {
    return this.send().ts_node_has_error_wasm(this.source.address) !== 0;
  }

  private send(): Engine['calls'] {
    const { words, buffer, calls } = this.source.engine;
    words[buffer] = this.id;
    words[buffer + 1] = this.start;
    words[buffer + 2] = this.line - 1;
    words[buffer + 3] = this.column;
    words[buffer + 4] = this.alias;
    return calls;
  }

  private expand(): Node[] {
    const { source } = this;
    const { engine, address } = source;
    const calls = this.send();
    const at = engine.buffer;
    calls.ts_tree_cursor_new_wasm(address);
    let more = calls.ts_tree_cursor_goto_first_child_wasm(address);
    const children = more ? [] : NONE;
    for (; more; more = calls.ts_tree_cursor_goto_next_sibling_wasm(address)) {
      const { type, named } = engine.typeOf(calls.ts_tree_cursor_current_node_type_id_wasm(address));
      const field = engine.fieldOf(calls.ts_tree_cursor_current_field_id_wasm(address));
      const end = calls.ts_tree_cursor_end_index_wasm(address);
      // The node is written over the cursor, which has to be put back.
      const { words } = engine;
      words.copyWithin(at + 5, at, at + 4);
      calls.ts_tree_cursor_current_node_wasm(address);
      children.push(
        new Node(
          source,
          this,
          type,
          named,
          field,
          words[at] as number,
          words[at + 1] as number,
          end,
          (words[at + 2] as number) + 1,
          words[at + 3] as number,
          words[at + 4] as number,
        ),
      );
      words.copyWithin(at, at + 5, at + 9);
    }
    calls.ts_tree_cursor_delete_wasm(address);
    return children;
  }
}

/** A node and all that lies in it, in the order of the text. */
export function descendants(node: Node): Node[] {
  const found: Node[] = [];
  const stack = [node];
  for (let next = stack.pop(); next; next = stack.pop()) {
    found.push(next);
    const { children } = next;
    for (let at = children.length; at-- > 0; ) stack.push(children[at] as Node);
  }
  return found;
}
