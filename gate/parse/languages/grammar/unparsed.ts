/** A text that cannot be read. Its message follows "it", as `OutlineResult.unread` does. */
export class Unparsed extends Error {}

/** The parser got past a syntax error, and left a tree that lacks something which a reader needs. */
export class DamagedTree extends Unparsed {
  constructor() {
    super('does not parse');
  }
}

/** A part of a tree that the grammar promises, and that broken source can still leave out. */
export function required<T>(part: T | undefined): T {
  if (part === undefined) throw new DamagedTree();
  return part;
}
