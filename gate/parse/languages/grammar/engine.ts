import {
  askingLess,
  compileWasm,
  FIRST_PAGES,
  firstUnoptimised,
  needsOf,
  readModule,
  unoptimised,
  type WasmCall,
} from './wasm.ts';

// web-tree-sitter's JavaScript can only start asynchronously, and takes longer to load than a file takes to parse. So its
// WebAssembly is linked here. Structures cross through one buffer in its memory, as 32-bit words.

const PAGE = 2 ** 16;
const DATA_START = 1024;
const STACK_BYTES = 2 ** 20;
/** The parser's input buffer holds 10 KiB, of which it reads all but the last character. */
const INPUT_LENGTH = 5119;

type Calls = Record<
  | 'calloc'
  | 'ts_init'
  | 'ts_parser_new_wasm'
  | 'ts_parser_set_language'
  | 'ts_parser_parse_wasm'
  | 'ts_parser_reset'
  | 'ts_language_symbol_name'
  | 'ts_language_field_name_for_id'
  | 'ts_language_type_is_named_wasm'
  | 'ts_tree_copy'
  | 'ts_tree_delete'
  | 'ts_tree_edit_wasm'
  | 'ts_tree_root_node_wasm'
  | 'ts_node_has_error_wasm'
  | `ts_tree_cursor_${'new' | 'delete' | 'goto_first_child' | 'goto_next_sibling' | 'end_index'}_wasm`
  | `ts_tree_cursor_current_${'node' | 'node_type_id' | 'field_id'}_wasm`,
  WasmCall
>;

/** tree-sitter with one grammar. */
export class Engine {
  readonly calls: Calls;
  /** Where the shared buffer starts in `words`. */
  readonly buffer: number;
  words: Int32Array;
  private readonly memory = new WebAssembly.Memory({ initial: FIRST_PAGES, maximum: 32768 });
  private readonly language: number;
  private readonly parser: [number, number];
  private readonly types: { type: string; named: boolean }[] = [];
  private readonly fields: string[] = [''];
  private text = '';
  private until = 0;

  /** An `optimised` engine starts slowly and runs fast, which pays when there is a whole repository to read. */
  constructor(
    grammar: string,
    readonly optimised: boolean,
  ) {
    const { memory } = this;
    const core = compileWasm(askingLess(readModule('tree-sitter')), optimised);
    const rules = compileWasm(readModule(`tree-sitter-${grammar}`), optimised);
    const [own, added] = [needsOf(core), needsOf(rules)];
    const table = new WebAssembly.Table({ initial: 1 + own.table + added.table, element: 'anyfunc' });
    const link = (module: WebAssembly.Module, env: object, others = {}): Record<string, WasmCall> => {
      const imports = { env: { ...env, memory, __indirect_function_table: table }, ...others };
      const exports = new WebAssembly.Instance(module, imports).exports as Record<string, WasmCall>;
      for (const name of ['__wasm_apply_data_relocs', '__wasm_call_ctors'])
        if (exports[name]) unoptimised(exports[name]);
      return exports;
    };
    const low = Math.ceil((DATA_START + own.data) / 16) * 16;
    const variable = (value: number): WebAssembly.Global =>
      new WebAssembly.Global({ value: 'i32', mutable: true }, value);
    const ignore = (): number => 0;
    const abort = (): never => {
      throw new Error('the parser aborted');
    };
    this.words = new Int32Array(memory.buffer);
    const calls = link(
      core,
      {
        __memory_base: DATA_START,
        __table_base: 1,
        __stack_pointer: variable(low + STACK_BYTES),
        _abort_js: abort,
        emscripten_resize_heap: (size: number) => this.grow(size >>> 0),
        tree_sitter_parse_callback: (to: number, index: number, _row: number, _column: number, length: number) => {
          // Half of a surrogate pair would be read as a character of its own.
          const isSplit = (this.text.codePointAt(index + INPUT_LENGTH - 1) ?? 0) > 0xffff;
          const piece = this.text.slice(index, index + INPUT_LENGTH - Number(isSplit));
          Buffer.from(memory.buffer).write(piece, to, 'utf16le');
          this.words[length >> 2] = piece.length;
        },
        tree_sitter_progress_callback: () => Date.now() > this.until,
        tree_sitter_query_progress_callback: ignore,
        tree_sitter_log_callback: ignore,
      },
      {
        'GOT.mem': {
          __stack_low: variable(low),
          __stack_high: variable(low + STACK_BYTES),
          __heap_base: variable(low + STACK_BYTES),
        },
        wasi_snapshot_preview1: { fd_write: abort, fd_seek: abort, fd_close: abort },
      },
    );
    this.calls = (optimised ? calls : firstUnoptimised(calls)) as Calls;
    this.buffer = this.calls.ts_init() >> 2;
    const start = Math.ceil(this.calls.calloc(added.data + 16, 1) / 16) * 16;
    const linked = link(rules, { ...calls, __memory_base: start, __table_base: 1 + own.table });
    this.language = (linked[`tree_sitter_${grammar}`] as WasmCall)();
    this.calls.ts_parser_new_wasm();
    this.parser = [this.words[this.buffer] as number, this.words[this.buffer + 1] as number];
    this.calls.ts_parser_set_language(this.parser[0], this.language);
  }

  private grow(size: number): boolean {
    this.memory.grow(Math.ceil((1.2 * size - this.memory.buffer.byteLength) / PAGE));
    this.words = new Int32Array(this.memory.buffer);
    return true;
  }

  private stringAt(address: number): string {
    const bytes = Buffer.from(this.memory.buffer);
    return bytes.toString('utf8', address, bytes.indexOf(0, address));
  }

  typeOf(id: number): { type: string; named: boolean } {
    this.types[id] ??= {
      type: this.stringAt(this.calls.ts_language_symbol_name(this.language, id)),
      named: this.calls.ts_language_type_is_named_wasm(this.language, id) !== 0,
    };
    return this.types[id];
  }

  fieldOf(id: number): string {
    this.fields[id] ??= this.stringAt(this.calls.ts_language_field_name_for_id(this.language, id));
    return this.fields[id];
  }

  /** The address of the tree, or 0 if it took too long. `edited` is a tree whose unchanged parts are reused. */
  parse(text: string, edited: number, ms: number): number {
    [this.text, this.until] = [text, Date.now() + ms];
    const run = (): number => this.calls.ts_parser_parse_wasm(...this.parser, edited, 0, 0);
    const tree = this.optimised ? run() : unoptimised(run);
    if (tree === 0) this.calls.ts_parser_reset(this.parser[0]);
    return tree;
  }
}
