import type { Language, SyntaxProblem } from '../language.ts';
import type { Export, Import, Outline, Site } from '../outline.ts';
import type { Shape } from '../shape.ts';
import type { Node } from './node.ts';
import type { NameMention, Walk } from './walk.ts';

/** One use of another module's name, or an import of it, which has a `line` and no `site`. */
export interface ImportedUse extends Omit<Import, 'sites' | 'feeds' | 'test' | 'unread'> {
  site?: Site;
}

/** The top level of a file. Finding it must not look into bodies, since most edits need only one of them. */
export interface GrammarModule {
  /** The nodes that make up each declared name. TOP_LEVEL has the code that runs on import. */
  parts: Map<string, Node[]>;
  exports: Map<string, Export>;
  /** The local names of imports. A change to one touches the declarations that mention it. */
  bindings: Map<string, { specifier: string; name: string }>;
  /** The modules all of whose exports it passes on. */
  stars?: string[];
  /** It may have exports besides those listed. */
  open?: boolean;
  /** The declarations that are tests, in a language that keeps them beside the code. */
  tests?: Set<string>;
  extended?: Outline['extended'];
  /** What its import statements take, whether or not it is used. They are asked for after every mention has been resolved. */
  imports(): ImportedUse[];
  /** What a name that is no local variable stands for in other modules. None if the file declares it. */
  resolve(mention: NameMention): ImportedUse[];
  /** For a language whose chains `resolve` does not tell apart name by name. */
  refer?: Outline['refer'];
  shape(name: string, parts: Node[]): Shape;
  /** For a language whose `shape` leaves private members out. */
  innerShape?(name: string, parts: Node[]): Shape;
}

/** Finds the mentions in one type of node. A type without a rule has its children visited. */
export type Rule = (node: Node, walk: Walk) => void;

/** All that one language adds to the shared reading of a tree-sitter grammar. */
export interface GrammarRules extends Omit<Language, 'read' | 'accesses' | 'compare'> {
  /** As in `tree-sitter-NAME.wasm`. */
  grammar: string;
  /** That of its files, by which comments and strings are told without parsing. */
  extension: string;
  /** A carriage return with no line feed after it ends a line too. */
  crEndsLine?: boolean;
  moduleOf(root: Node, path: string): GrammarModule;
  rules: Record<string, Rule>;
  /** The types of node, keywords and operators among them, that each add one path through the code. */
  branches: Set<string>;
  /** Names that variables so seldom have that a declaration's words tell whether it refers to one, at far less cost than a walk. */
  byWords?: RegExp;
  /** Whether a comment or a trailing comma means something. */
  matters?(node: Node): boolean;
  /** For a text with errors: the same, with valid syntax that the grammar does not know respelled on the same lines. */
  mend?(text: string): string;
  /** The first error that the grammar lets through, in the nodes that touch this part of the text. */
  fault?(root: Node, start: number, end: number): SyntaxProblem | undefined;
}
