import { posix } from 'node:path';
import type { Files, ReadFile } from '../language.ts';
import { inNodeModules } from './tsconfig.ts';

// Nuxt and unplugin-auto-import let a file use the exports of some folders with no import, and write declarations that tell the
// compiler so. Only the folders are kept: the names change with every edit, and the declarations lag behind them.

export interface AutoImports {
  /** The package whose files can use them. */
  folder: string;
  /** The folders whose files' exports are global there, and the declaration files that say so. */
  exporters: string[];
  declarations: string[];
  /** Its templates can use components with no import too. */
  components: boolean;
}

const MAX_DECLARATION_FILES = 100;
const GLOBAL = /^ *const [\w$]+: typeof import\(['"](\.[^'"]*)['"]\)/gm;

/** What these declaration files, and those that they refer to, make global. */
export function readAutoImports(
  folder: string,
  paths: string[],
  read: ReadFile,
  exists: Files['exists'],
): AutoImports | undefined {
  const [files, exporters, declarations] = [new Set(paths), new Set<string>(), [] as string[]];
  let components = false;
  for (const path of files) {
    const text = read(path) ?? '';
    const local = (pattern: RegExp): string[] =>
      [...text.matchAll(pattern)]
        .map(([, target = '']) => posix.join(posix.dirname(path), target))
        .filter((target) => !inNodeModules(target));
    for (const other of local(/^\/\/\/ <reference path="([^"]*\.d\.ts)"/gm))
      if (files.size < MAX_DECLARATION_FILES) files.add(other);
    components ||= text.includes('GlobalComponents') && local(/typeof import\(['"](\.[^'"]*\.vue)['"]\)/g).length > 0;
    const modules = text.includes('declare global') ? new Set(local(GLOBAL)) : [];
    for (const module of modules) {
      const isFolder = ['ts', 'js'].some((extension) => exists(`${module}/index.${extension}`));
      exporters.add(isFolder ? module : posix.dirname(module));
      if (!declarations.includes(path)) declarations.push(path);
    }
  }
  return exporters.size > 0 || components
    ? { folder, exporters: [...exporters].sort(), declarations, components }
    : undefined;
}

/** Whether some package gives this name to every file. */
export function isFromPackage({ declarations }: AutoImports, name: string, read: ReadFile): boolean {
  const declared = new RegExp(`const ${name.replaceAll('$', '\\$')}: typeof import\\(['"]([^.]|[^'"]*node_modules/)`);
  return declarations.some((path) => declared.test(read(path) ?? ''));
}
