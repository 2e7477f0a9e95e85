import { ts } from 'ts-morph';
import { remembered } from '../../base/memo.ts';
import { isScript } from '../../base/repo/file-kind.ts';
import type { CompilerFiles } from './compiler-files.ts';
import { type Compiled, compile } from './program.ts';
import { type CompilerSettings, settingsFinder } from './settings.ts';
import { findPackages } from './workspace.ts';

/** The repository as the compiler sees it on one side of a change. Each answer is worked out when first asked for. */
export interface Side {
  tree: CompilerFiles;
  compiled(file: string): Compiled;
  errors(file: string): readonly ts.Diagnostic[];
}

const DECLARATIONS = /\.d(\.\w+)?\.[cm]?ts$/;
const AUGMENTS = /^\s*declare\s+(global\b|module\s*['"])/m;
/** In a larger project, only declaration files are taken as ambient, since reading every file would use up the budget. */
const MOST_SEARCHED = 2000;

/** The files whose declarations apply with no import. */
function ambientFiles(tree: CompilerFiles, { files }: CompilerSettings): string[] {
  return [...files].filter(
    (file) => DECLARATIONS.test(file) || (files.size <= MOST_SEARCHED && AUGMENTS.test(tree.read(file) ?? '')),
  );
}

const isGlobal = (text: string | undefined): boolean =>
  text !== undefined && (AUGMENTS.test(text) || !/\b(import|export|exports|require)\b/.test(text));

/** `files` are those whose errors may be asked for. Each is compiled under its own config, with the others that share it. */
export function openSide(tree: CompilerFiles, root: string, files: string[], changed: string[]): Side {
  const settingsOf = remembered(settingsFinder(tree, root));
  const packages = remembered((folder) => findPackages(tree, folder));
  const programs = new Map<CompilerSettings, Compiled>();

  function compiled(file: string): Compiled {
    const settings = settingsOf(file);
    let found = programs.get(settings);
    if (!found) {
      const roots = [...changed.filter((path) => isScript(path) && isGlobal(tree.read(path))), ...files].filter(
        (path) => tree.isFile(path) && settingsOf(path) === settings,
      );
      found = compile(tree, root, settings, [...ambientFiles(tree, settings), ...roots], () => packages(root));
      programs.set(settings, found);
    }
    return found;
  }

  const errors = remembered((file) => {
    const { program } = compiled(file);
    const source = program.getSourceFile(file);
    const all = source ? program.getSemanticDiagnostics(source) : [];
    return all.filter(({ category }) => category === ts.DiagnosticCategory.Error);
  });
  return { tree, compiled, errors };
}

/** Whether a change to these files can reach the file, through any chain of imports or as a global declaration. */
export function reachOf(side: Side, changed: string[]): (file: string) => boolean {
  const reached = new Map<Compiled, Set<string> | 'all'>();
  function follow({ program, importers }: Compiled): Set<string> | 'all' {
    const found = new Set(changed);
    for (const file of found) {
      if (isScript(file) && isGlobal(program.getSourceFile(file)?.text)) return 'all';
      for (const importer of importers.get(file) ?? []) found.add(importer);
    }
    return found;
  }
  return (file) => {
    if (changed.some((path) => /\/([tj]sconfig[^/]*|package)\.json$/.test(path))) return true;
    const compiled = side.compiled(file);
    const found = reached.get(compiled) ?? follow(compiled);
    reached.set(compiled, found);
    return found === 'all' || found.has(file);
  };
}
