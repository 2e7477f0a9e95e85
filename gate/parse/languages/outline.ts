import { type Shape, shape } from './shape.ts';

/** Stands for every export, in `Import.name`, `Import.as` and `Import.feeds`. */
export const ALL = '*';
/** The name of an import that only runs a module, and of the module's own top-level code. */
export const TOP_LEVEL = '';

/** The name of what a file declares for other modules or for all of them. */
export const AMBIENT = 'declare global';

/** The specifier of a name that a file uses with no import, and that a build tool may import for it. */
export const AUTO_IMPORT = '#auto-import';

/** What is known of a value from its text: `string`, `number`, `boolean`, `"word"`, `{key,key}`, `...` for a spread, or ''. */
export type Literal = string;

/** One place where a symbol is used, and how. */
export interface Site {
  line: number;
  member?: string;
  /** The member of that member, where it is a nested type or module. The rest then tells how this is used. */
  inner?: string;
  args?: Literal[];
  /** It is handed to other code, as an argument, an attribute, a property or an element. */
  passed?: boolean;
  /** A value that is declared to be of this type. */
  value?: Literal;
  typeArgs?: number;
  /** The names of the arguments that are passed by name, and `...` for a spread of them. */
  keywords?: string[];
  /** How many variables the call's results are assigned to. */
  results?: number;
  /** The line does not spell the symbol: it uses a value of that type, or the result of calling it. */
  via?: 'value' | 'result';
  /** A type here extends or implements the symbol. */
  implementer?: Implementer;
}

/** A use in the file that declares the symbol. */
export interface OwnSite extends Site {
  /** It stands where gate reads only words, as in a template or a macro's arguments. */
  approximate?: boolean;
  /** It has only this name, which no class around it declares. It is taken for a member that has gone. */
  unbound?: string;
}

export interface Implementer {
  /** Its methods, each with its number of parameters besides the receiver, or -1 where any number would do. */
  methods: [name: string, parameters: number][];
  /** Those of them that are an error unless the symbol declares them. */
  overrides?: string[];
  /** It is abstract itself, or may get the rest from elsewhere. */
  partial?: boolean;
}

/** One name that a file takes from another module. */
export interface Import {
  specifier: string;
  name: string;
  /** Absent when the name is read off a namespace, so that only its sites spell it. */
  line?: number;
  sites: Site[];
  /** The names under which the file passes it on. */
  as?: string[];
  /** The file's exports whose code depends on it. */
  feeds?: string[];
  /** It passes the name on only because every import does, as in Python. That is followed only when a use could break. */
  implied?: boolean;
  /** The name comes from whichever file under its keys exports it, and perhaps from none: a package's, or a wildcard import's. */
  loose?: boolean;
  /** Tests in the file itself depend on it. */
  test?: boolean;
  /** Why the file's uses of the module are not known. */
  unread?: string;
}

/** A top-level name. The methods are slow, and are called only for what a change touches. */
export interface Declaration {
  source: string;
  /** It is the local name of an import. */
  imported?: { specifier: string; name: string };
  /** Its syntax, which only its language can read. */
  tree: unknown;
  /** Whether the two differ only in comments and layout. */
  sameAs(other: Declaration): boolean;
  refersTo(name: string): boolean;
  /** Whether it uses the name where none of its own locals has it, whatever the file declares. */
  leavesUnbound(name: string): boolean;
  /** Only its difference between two versions means anything. */
  complexity(): number;
  /** Its complexity less that of another version, where that is quicker to find than both. */
  complexityOver?(old: Declaration): number;
  shape(): Shape;
  /** With the members that only its own file can use, where it may have some. */
  innerShape?(): Shape;
}

/** The local name of an import. It changes only by coming to stand for something else. */
export function importedDeclaration({ specifier, name }: { specifier: string; name: string }): Declaration {
  const source = `${specifier}#${name}`;
  return {
    source,
    imported: { specifier, name },
    tree: source,
    sameAs: (other) => other.tree === source,
    refersTo: () => false,
    leavesUnbound: () => false,
    complexity: () => 0,
    shape,
  };
}

export type Export = ({ local: string } | { local?: undefined; specifier: string; name: string }) & {
  /** It is not meant for all to use, so it is part of a contract only if another file does use it. */
  hidden?: boolean;
  /** The file only adds members to it, and another file of the package declares it. */
  adds?: boolean;
};

/** What a member is used on: a type, variable or function that the file names, and the members that lead on from it. */
export interface Receiver {
  line: number;
  chain: string[];
  steps: string[];
  /** The import inside a function that the chain starts at. */
  binding?: { specifier: string; name: string };
}

/** What the name at one place in a chain may stand for. Without a specifier, the file declares it. */
export interface Reference {
  index: number;
  specifier?: string;
  name: string;
  loose?: boolean;
}

export interface Outline {
  declarations: Map<string, Declaration>;
  exports: Map<string, Export>;
  /** The modules all of whose exports it passes on. */
  stars: string[];
  /** It may have exports besides those listed. */
  open: boolean;
  /** Its default export is the set of its named ones, as in CommonJS. */
  bundled: boolean;
  /** It declares names that other files use without an import. */
  ambient: boolean;
  /** It is no module, so other scripts of a page may share its top-level names. */
  classic?: boolean;
  /** It holds tests, whatever its name says. */
  tested?: boolean;
  /** The exports that only add members to a type of another file, and the imports that may lead to that type. */
  extended?: { local: string; specifier: string; name: string }[];
  /** With `automatic`, a name that nothing in the file declares is taken from AUTO_IMPORT, in a language that has such a thing. */
  imports(automatic?: boolean): Import[];
  /** The file's own uses of a top-level name and of its members, whether or not it still declares that name. */
  ownUses(name: string): OwnSite[];
  receivers?(member: string): Receiver[];
  refer?(chain: string[], binding?: Receiver['binding']): Reference[];
}

export type OutlineResult = { outline: Outline; unread?: undefined } | { outline?: undefined; unread: string };
