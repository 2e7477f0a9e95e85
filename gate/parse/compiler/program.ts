import { posix } from 'node:path';
import { Project, ts } from 'ts-morph';
import type { CompilerFiles } from './compiler-files.ts';
import type { CompilerSettings } from './settings.ts';
import { packageSourceOf } from './workspace.ts';

/** ts-morph carries the standard library's declarations, and serves them from this folder in memory. */
const LIB = '/node_modules/typescript/lib';
const library = new Project({ useInMemoryFileSystem: true }).getModuleResolutionHost();
const registry = ts.createDocumentRegistry();

/** Parsed files serve both sides of a change, and later checks in the same process. */
const parsed = new Map<string, ts.SourceFile>();
const MOST_PARSED = 20_000;

export interface Compiled {
  program: ts.Program;
  settings: CompilerSettings;
  /** For each file, the files that import it, as the compiler resolved them. */
  importers: Map<string, Set<string>>;
}

function sourceFile(path: string, text: string, how: ts.CreateSourceFileOptions, settingsKey: string): ts.SourceFile {
  const key = `${settingsKey} ${how.impliedNodeFormat} ${path}`;
  let file = parsed.get(key);
  if (file?.text !== text) {
    if (parsed.size >= MOST_PARSED) parsed.clear();
    file = ts.createSourceFile(path, text, how);
    parsed.set(key, file);
  }
  return file;
}

/** Loads the files and all that they import. Nothing is type-checked until a file's errors are asked for. */
export function compile(
  tree: CompilerFiles,
  root: string,
  settings: CompilerSettings,
  files: string[],
  packages: () => Map<string, string>,
): Compiled {
  const { options } = settings;
  const settingsKey = registry.getKeyForCompilationSettings(options);
  const resolutions = ts.createModuleResolutionCache(root, (path) => path, options);
  const importers = new Map<string, Set<string>>();

  function resolve(literal: ts.StringLiteralLike, from: ts.SourceFile): ts.ResolvedModuleWithFailedLookupLocations {
    const mode = ts.getModeForUsageLocation(from, literal, options);
    const found = ts.resolveModuleName(literal.text, from.fileName, options, host, resolutions, undefined, mode);
    const target = found.resolvedModule?.resolvedFileName;
    if (literal.text.startsWith('.') || from.fileName.includes('/node_modules/') || target?.includes('/node_modules/'))
      return found;
    const source = packageSourceOf(tree, packages(), literal.text, target) ?? target;
    if (source === undefined || (source === target && !found.resolvedModule?.isExternalLibraryImport)) return found;
    // The compiler would take a linked workspace for a library, and neither load its JavaScript nor check it.
    const extension = source === target ? found.resolvedModule?.extension : undefined;
    return { resolvedModule: { resolvedFileName: source, extension: extension ?? posix.extname(source) } };
  }

  const host: ts.CompilerHost = {
    fileExists: tree.isFile,
    readFile: tree.read,
    directoryExists: tree.isFolder,
    getDirectories: (folder) => tree.list(folder).directories,
    realpath: tree.real,
    getCurrentDirectory: () => root,
    getCanonicalFileName: (path) => path,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => '\n',
    getDefaultLibLocation: () => LIB,
    getDefaultLibFileName: () => `${LIB}/${ts.getDefaultLibFileName(options)}`,
    getModuleResolutionCache: () => resolutions,
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors,
    writeFile: () => {},
    getSourceFile(path, version) {
      const text = path.startsWith(`${LIB}/`) && library.fileExists(path) ? library.readFile(path) : tree.read(path);
      const how = typeof version === 'object' ? version : { languageVersion: version };
      return text === undefined ? undefined : sourceFile(path, text, how, settingsKey);
    },
    resolveModuleNameLiterals: (literals, _path, _redirect, _options, from) =>
      literals.map((literal) => {
        const found = resolve(literal, from);
        const target = found.resolvedModule?.resolvedFileName;
        if (target) importers.set(target, (importers.get(target) ?? new Set<string>()).add(from.fileName));
        return found;
      }),
  };
  return { program: ts.createProgram({ rootNames: files, options, host }), settings, importers };
}
