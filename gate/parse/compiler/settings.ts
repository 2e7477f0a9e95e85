import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { remembered } from '../../base/memo.ts';
import { type CompilerFiles, type FolderListing, foldersUpTo, jsonFieldsOf } from './compiler-files.ts';

/** One tsconfig or jsconfig, or the defaults for files under none. */
export interface CompilerSettings {
  options: ts.CompilerOptions;
  /** The files that the config includes. */
  files: Set<string>;
  references: string[];
  /** Whether the project itself has its JavaScript type-checked. */
  checksJs: boolean;
  /** Why these options may not be the project's. */
  problem?: string;
}

type MatchFiles = (
  folder: string,
  extensions: readonly string[],
  excludes: readonly string[] | undefined,
  includes: readonly string[],
  caseSensitive: boolean,
  cwd: string,
  depth: number | undefined,
  list: (folder: string) => FolderListing,
  real: (path: string) => string,
) => string[];

/** The compiler's own reading of `include` and `exclude`, which its typings leave out. */
const { matchFiles } = ts as unknown as { matchFiles: MatchFiles };

/** A base config that is absent, unreadable or circular. Unknown options, such as a newer compiler's, do no harm. */
const BROKEN_EXTENDS = new Set([5083, 6053, 18000]);
const LAST_SYNTAX_ERROR = 1999;

const DEFAULTS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  resolveJsonModule: true,
  allowImportingTsExtensions: true,
  types: ['*'],
};

/** JavaScript users are checked too, and a name left unused in the middle of a refactor breaks nothing. */
const FORCED: ts.CompilerOptions = {
  noEmit: true,
  noCheck: false,
  noResolve: false,
  allowJs: true,
  checkJs: true,
  maxNodeModuleJsDepth: 0,
  noUnusedLocals: false,
  noUnusedParameters: false,
};

/** The bundled compiler is TypeScript 6, which changed these defaults. A project on an older one keeps its own. */
function olderDefaults(tree: CompilerFiles, root: string, config: string): ts.CompilerOptions {
  for (const folder of foldersUpTo(root, config)) {
    const { dependencies, devDependencies } = jsonFieldsOf(tree, `${folder}/package.json`);
    const declared = ({ ...(dependencies as object), ...(devDependencies as object) } as Record<string, unknown>)
      .typescript;
    const major = /\d+/.exec(
      String(jsonFieldsOf(tree, `${folder}/node_modules/typescript/package.json`).version ?? declared),
    );
    if (major) return Number(major[0]) < 6 ? { strict: false, types: ['*'] } : {};
  }
  return {};
}

function readSettings(tree: CompilerFiles, root: string, path: string): CompilerSettings {
  const { config, error } = ts.readConfigFile(path, tree.read);
  const host: ts.ParseConfigHost = {
    useCaseSensitiveFileNames: true,
    fileExists: tree.isFile,
    readFile: tree.read,
    readDirectory: (folder, extensions, excludes, includes, depth) =>
      matchFiles(folder, extensions, excludes, includes, true, root, depth, tree.list, tree.real),
  };
  const parsed = ts.parseJsonConfigFileContent(config ?? {}, host, posix.dirname(path), undefined, path);
  const fault = error ?? parsed.errors.find(({ code }) => BROKEN_EXTENDS.has(code) || code <= LAST_SYNTAX_ERROR);
  const why = fault && ts.flattenDiagnosticMessageText(fault.messageText, ' ').replaceAll(`${root}/`, '');
  const unset = parsed.options.module === undefined && parsed.options.moduleResolution === undefined;
  return {
    options: { ...(fault && unset ? DEFAULTS : {}), ...olderDefaults(tree, root, path), ...parsed.options, ...FORCED },
    files: new Set(parsed.fileNames),
    references: (parsed.projectReferences ?? []).map(ts.resolveProjectReferencePath).filter(tree.isFile),
    checksJs: parsed.options.checkJs === true,
    problem: why && `${posix.relative(root, path)} is broken (${why.replace(/\.$/, '')})`,
  };
}

/** The configs of a folder, the one that an editor would open first. */
function configsIn(tree: CompilerFiles, folder: string): string[] {
  const names = tree.list(folder).files.filter((name) => /^[tj]sconfig(\..+)?\.json$/.test(name));
  return names.sort((a, b) => a.length - b.length || (a < b ? 1 : -1)).map((name) => `${folder}/${name}`);
}

/** Finds a file's settings: the nearest config that includes it, through references too, or else just the nearest. */
export function settingsFinder(tree: CompilerFiles, root: string): (file: string) => CompilerSettings {
  const read = remembered((path) => readSettings(tree, root, path));
  const defaults: CompilerSettings = {
    options: { ...DEFAULTS, ...FORCED },
    files: new Set(),
    references: [],
    checksJs: false,
  };
  const candidates = remembered((folder) => {
    const paths = new Set(configsIn(tree, folder));
    for (const path of paths) for (const reference of read(path).references) paths.add(reference);
    return [...paths].map(read);
  });
  return (file) => {
    let nearest: CompilerSettings | undefined;
    for (const folder of foldersUpTo(root, file)) {
      const found = candidates(folder);
      const owner = found.find(({ files }) => files.has(file));
      if (owner) return owner;
      // A config that only lists references has no options worth borrowing.
      nearest ??= found.find(({ files }) => files.size > 0) ?? found[0];
    }
    return nearest ?? defaults;
  };
}
