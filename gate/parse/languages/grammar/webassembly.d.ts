// TypeScript declares WebAssembly only along with the DOM.
declare namespace WebAssembly {
  class Module {
    constructor(bytes: Uint8Array);
    static customSections(module: Module, name: string): ArrayBuffer[];
  }
  class Instance {
    constructor(module: Module, imports: object);
    exports: object;
  }
  class Memory {
    constructor(pages: { initial: number; maximum: number });
    buffer: ArrayBuffer;
    grow(pages: number): number;
  }
  class Table {
    constructor(size: { initial: number; element: 'anyfunc' });
  }
  class Global {
    constructor(type: { value: 'i32'; mutable: boolean }, value: number);
  }
}
