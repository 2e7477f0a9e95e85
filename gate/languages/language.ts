import type { Shape } from './shape.ts';

export type { Parameter, Shape, Signature } from './shape.ts';

export interface SyntaxProblem {
  line: number;
  message: string;
}

/** Stands for every export, in `Import.name`, `Import.as` and `Import.feeds`. */
export const ALL = '*';
/** The name of an import that only runs a module, and of the module's own top-level code. */
export const TOP_LEVEL = '';

/** The name of what a file declares for other modules or for all of them. */
export const AMBIENT = 'declare global';

/** What is known of a value from its text: `string`, `number`, `boolean`, `"word"`, `{key,key}`, `...` for a spread, or ''. */
export type Literal = string;

/** One place where a symbol is used, and how. */
export interface Site {
  line: number;
  member?: string;
  /** The member of that member, where it is a nested type or module. The rest then tells how this is used. */
  inner?: string;
  args?: Literal[];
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
  /** Only its difference between two versions means anything. */
  complexity(): number;
  /** Its complexity less that of another version, where that is quicker to find than both. */
  complexityOver?(old: Declaration): number;
  shape(): Shape;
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
  /** It holds tests, whatever its name says. */
  tested?: boolean;
  /** The exports that only add members to a type of another file, and the imports that may lead to that type. */
  extended?: { local: string; specifier: string; name: string }[];
  imports(): Import[];
  receivers?(member: string): Receiver[];
  refer?(chain: string[], binding?: Receiver['binding']): Reference[];
}

export type Reading = { outline: Outline; unread?: undefined } | { outline?: undefined; unread: string };

/** What a language has read from the project's configuration. It is stored as JSON. */
export interface Layout {
  settings: unknown;
  /** The files that it was read from. */
  sources: string[];
  /** Configuration that could not be read, and the folder whose imports may be missed for it. */
  problems: { folder: string; text: string }[];
}

export interface Published {
  name: string;
  /** It is past 1.0, and no prerelease. */
  stable: boolean;
}

export type ReadFile = (path: string) => string | null;

/** The worktree, as it stands before or after a change. */
export interface Files {
  layout(): Layout;
  read: ReadFile;
  exists(path: string): boolean;
  /** The paths of what lies directly in a folder. The root is `.`. */
  list(folder: string): string[];
}

/** What a language may ask of the graph. */
export interface Search {
  read: ReadFile;
  /** The sites of every import of a specifier. */
  sitesOf(specifier: string): { path: string; site: Site }[];
  /** That of a name in the package of a file. */
  shapeOf(path: string, name: string): Shape | undefined;
}

/** What the syntax alone says of a change. */
export interface Compared {
  /** The first error that the change brings. */
  problem?: SyntaxProblem;
  /** Only comments or layout changed. */
  cosmetic: boolean;
  /** Why the file could not be parsed, though gate knows its language. */
  missing?: string;
}

/**
 * All that the graph knows about a language. A key names a module whether or not its file exists, so creating, moving or
 * deleting one file never changes what is stored for another.
 */
export interface Language {
  /** Without `withLines`, line numbers may be wrong, which lets an earlier version of a file be read faster. */
  read(path: string, text: string, withLines?: boolean): Reading;
  /** The modules that a file names, found without parsing it. */
  skim(text: string): { specifier: string; line: number }[];
  /** Every use of a member of this name, on anything. It too is found without parsing. */
  accesses(text: string, member: string): Site[];
  /** Absent for JavaScript, which `compareSyntax` compares as it does JSON. */
  compare?(path: string, before: string | null, after: string): Compared;
  /** Whether so many things have a member of this name that a match by name says nothing. JavaScript's are the default. */
  isCommon?(member: string): boolean;
  /** Whether `user` may use something of this `Shape.privacy` that is declared in `path`. */
  reaches?(privacy: number, path: string, user: string, files: Files): boolean;
  /** Whether some other file gives this member to a type of `path`: a supertype's, or one with more of its methods. */
  supplies?(type: string, member: string, path: string, files: Files): boolean;
  /** Whether an import that shares a key with `path` means that file. It is for languages where `filesFor` cannot tell quickly. */
  means?(link: { from: string; keys: string[] }, path: string, files: Files): boolean;
  /** Where a type implements an interface without naming it: the types that a change to one leaves short. */
  implementers?(
    change: { path: string; name: string; old: Shape; now: Shape; users: string[] },
    search: Search,
  ): { path: string; line: number; why: string; approximate?: boolean }[];
  /** Why some users of a file cannot be found. */
  gap?(path: string, files: Files): string | undefined;
  /** It matches a file that may pass on names which it does not spell. JavaScript's is the default. */
  starPattern?: RegExp;
  layout(configs: string[], read: ReadFile): Layout;
  /** The keys that a specifier may stand for, the best first. None for a package from elsewhere. */
  keysFor(layout: () => Layout, from: string, specifier: string): string[];
  /** The keys under which a file can be imported. An import whose best key is the first of them means the file for certain. */
  keysOf(path: string, files: Files): string[];
  /** The files that a key can stand for in `from`. The first group with a file that exists wins. */
  filesFor(key: string, files: Files, from: string): string[][];
  /** The published package of which this file is an entry point. */
  publishedAs(path: string, read: ReadFile): Published | undefined;
}
