/** A use of a symbol that no longer fits it. */
export interface Break {
  path: string;
  line: number;
  symbol: string;
  why?: string;
  /** It was found by a member's name alone. */
  approximate?: boolean;
}
