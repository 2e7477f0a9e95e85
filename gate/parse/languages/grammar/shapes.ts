import type { Literal } from '../outline.ts';
import { type Shape, shape } from '../shape.ts';
import type { Node } from './node.ts';
import { fingerprint } from './tokens.ts';

/** A class of Unicode's letters would take longer to compile than an edit takes to parse. */
const WORD = /[\w\u0080-\uffff]+/g;

/** The words of some code, which include every name that it mentions. */
export const namesIn = (...nodes: (Node | undefined)[]): Set<string> =>
  new Set(nodes.flatMap((node) => node?.text.match(WORD) ?? []));

/**
 * A type as it is written. `takes` is the one kind of literal that is a value of it, if that is certain. `named` is for a type
 * whose members are those of a declaration with that name.
 */
export function typeShape(node: Node | undefined, takes?: Literal, named?: string): Shape {
  if (!node) return shape();
  const form = fingerprint(node);
  // The brackets keep a type that is called `string` from being taken for the literal's.
  return shape({ form, alternatives: [takes ?? `<${form}>`], named, names: namesIn(node) });
}

export const textsOf = (chain: Node[] | undefined): string[] | undefined => chain?.map(({ text }) => text);

/** A value whose type is not written. `origin` is the type, function or variable that it comes from. */
export const inferredShape = (value: Node | undefined, origin?: Node[]): Shape =>
  shape({ type: textsOf(origin), inferred: fingerprint(value), infers: namesIn(value) });

const KEPT_SHAPES = 2000;
const byText = new Map<string, Shape>();

/** Two versions of a type share most of their members, whose shapes are then made once. They must not be changed. */
export function sharedShape({ type, text }: Node, make: () => Shape): Shape {
  if (byText.size > KEPT_SHAPES) byText.clear();
  const made = byText.get(type + text) ?? make();
  byText.set(type + text, made);
  return made;
}
