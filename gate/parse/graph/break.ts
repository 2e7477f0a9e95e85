/** A use of a symbol that no longer fits it. */
export interface Break {
  path: string;
  line: number;
  symbol: string;
  why?: string;
  /** It was found by a member's name alone. */
  approximate?: boolean;
  /** It lies in the file that declares the symbol, where the next edit usually mends it. */
  own?: boolean;
  /** It has lost an auto-import. The compiler cannot see that until the project's declarations are generated again. */
  unimported?: boolean;
}
