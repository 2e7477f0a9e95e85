export interface Parameter {
  shape: Shape;
  optional: boolean;
  rest: boolean;
  /** Set when it can be passed by name. */
  name?: string;
}

export interface Signature {
  parameters: Parameter[];
  returns: Shape;
  /** Those that can be passed only by name. One that is `rest` takes every other name. */
  keywords?: Parameter[];
  /** How many values it returns, where callers must take them all. */
  results?: number;
  /** Called on its type and not on a value, it takes the value as one more argument, the first. */
  receiver?: boolean;
}

/** What a user of a symbol can rely on. Strings are fingerprints, which ignore comments and layout. */
export interface Shape {
  /** All that is declared and has no field of its own below: the kind of thing, what it extends, its modifiers. */
  form: string;
  /** The members of a union, or the one type. Primitives are spelled as in `Literal`. */
  alternatives: string[];
  /** The name of the type, when it is given by name alone. */
  named?: string;
  /** That name with those before its dots, which may lead to another file. */
  type?: string[];
  /** The types whose members it has too, each named as `type` is. */
  bases?: string[][];
  /** It is a member of one of those. */
  inherited?: boolean;
  generics: { text: string; optional: boolean }[];
  signatures: Signature[];
  members: Map<string, Shape>;
  optional?: boolean;
  /** A subclass must supply it. */
  abstract?: boolean;
  /** It stands in for an inherited or derived one, so its users can do without it. */
  overrides?: boolean;
  /** It does not exist when the code runs. */
  typeOnly?: boolean;
  /** It may have members besides those listed. */
  open?: boolean;
  /** Other files of its package may give it more members. */
  partial?: boolean;
  /** It only adds members to a type that the file does not declare. */
  extension?: boolean;
  /** How far it is hidden, from 0 or absent for public. `Language.reaches` says who may use it. */
  privacy?: number;
  /** Users can write values of it themselves, so a new member is a new demand on them. */
  structural?: boolean;
  /** The code from which an undeclared type is inferred. */
  inferred: string;
  /** The names that the declared parts mention, and those that the inferred part does. */
  names: Set<string>;
  infers: Set<string>;
}

export const shape = (given: Partial<Shape> = {}): Shape => ({
  form: '',
  alternatives: [],
  generics: [],
  signatures: [],
  members: new Map(),
  inferred: '',
  names: new Set(),
  infers: new Set(),
  ...given,
});
