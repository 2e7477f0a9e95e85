import type { OutlineResult, Site } from './outline.ts';
import type { Shape } from './shape.ts';

export interface SyntaxProblem {
  line: number;
  message: string;
}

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
  read(path: string, text: string, withLines?: boolean): OutlineResult;
  /** The modules that a file names, found without parsing it. */
  skim(text: string): { specifier: string; line: number }[];
  /** Every use of a member of this name, on anything. It too is found without parsing. */
  accesses(text: string, member: string): Site[];
  /** Absent for JavaScript, which `compareSyntax` compares as it does JSON. */
  compare?(path: string, before: string | null, after: string): Compared;
  /** Whether so many things have a member of this name that a match by name says nothing. JavaScript's are the default. */
  isCommon?(member: string): boolean;
  /** Whether the language itself has something of this name for a use in `path`, if nothing declares it. */
  isBuiltIn(name: string, site: Site, path: string, files: Files): boolean;
  /** Whether `user` may use something of this `Shape.privacy` that is declared in `path`. */
  reaches?(privacy: number, path: string, user: string, files: Files): boolean;
  /** Whether some other file gives this member to a type of `path`: a supertype's, or one with more of its methods. */
  supplies?(type: string, member: string, path: string, files: Files): boolean;
  /** Whether a supertype has a method of this name for so many arguments, where a type's own does not hide it. */
  inheritsOverload?(type: string, member: string, given: number, path: string, files: Files): boolean;
  /** Whether an import that shares a key with `path` means that file. It is for languages where `filesFor` cannot tell quickly. */
  means?(link: { from: string; keys: string[] }, path: string, files: Files): boolean;
  /** Where a type implements an interface without naming it: the types that a change to one leaves short. */
  implementers?(
    change: { path: string; name: string; old: Shape; now: Shape; users: string[] },
    search: Search,
  ): { path: string; line: number; why: string; approximate?: boolean }[];
  /** Why some users of these exports of a file cannot be found. */
  gap?(path: string, files: Files, names: string[]): string | undefined;
  /** Whether a specifier seems to mean a file of the worktree. */
  looksLocal?(specifier: string, from: string, files: Files): boolean;
  /** It matches a file that may pass on names which it does not spell. JavaScript's is the default. */
  starPattern?: RegExp;
  /** Whether a build tool imports names for this file. */
  hasAutoImports?(path: string, files: Files): boolean;
  layout(configs: string[], read: ReadFile): Layout;
  /** The keys that a specifier may stand for, the best first. None for a package from elsewhere. */
  keysFor(layout: () => Layout, from: string, specifier: string): string[];
  /** The keys under which a file can be imported. An import whose best key is the first of them means the file for certain. */
  keysOf(path: string, files: Files): string[];
  /** The files that a key can stand for in `from`. The first group with a file that exists wins. */
  filesFor(key: string, files: Files, from: string): string[][];
  /** All that `filesFor` needs to know of `from`, so that other files can share its answer. The default is the folder. */
  vantage?(from: string, keys: string[]): string;
  /** The published package of which this file is an entry point. */
  publishedAs?(path: string, read: ReadFile): Published | undefined;
}

export interface SyntaxComparison {
  before?: SyntaxProblem;
  after?: SyntaxProblem;
  /** Both parse, and differ only in comments and layout. */
  same: boolean;
}

/** What is wrong with a YAML or TOML text. */
export interface DataProblems {
  error?: SyntaxProblem;
  /** What the format forbids and some of its readers take, such as a repeated key. */
  doubt?: SyntaxProblem;
}

/** What javascript.cjs exports. */
export interface JavaScriptBundle {
  language: Language;
  compareScripts(path: string, before: string | null, after: string): SyntaxComparison;
}
