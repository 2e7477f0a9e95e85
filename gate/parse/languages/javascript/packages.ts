import { posix } from 'node:path';
import { isRecord, MAX_NESTING, tryJson } from '../../../base/text/json.ts';
import type { Published, ReadFile } from '../language.ts';
import { keysOf, type Mapping, stemOf, substitute } from './keys.ts';

export interface Package {
  folder: string;
  name?: string;
  /** From `.` and `./sub/*`, or from `#alias`, to keys. */
  entries: Mapping[];
}

const BUILT = /^(?:(?:dist|lib|build|out|output|esm?|cjs|mjs|umd|commonjs|types|typings|dts)(?:[-_.]\w+)?\/)+/;

/** Every file that a field names, under any condition. */
export function leaves(value: unknown, depth = 0): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null || depth >= MAX_NESTING) return [];
  return Object.values(value).flatMap((inner) => leaves(inner, depth + 1));
}

/** A manifest names built files, and edits are made to sources, so each file also stands for its likely sources. */
function sourcesOf(folder: string, files: string[], read: ReadFile): string[] {
  const tsconfig = read(posix.join(folder, 'tsconfig.json')) ?? '';
  const [outDir, rootDir = 'src'] = ['outDir', 'rootDir'].map(
    (key) => new RegExp(`^[^/\\n]*"${key}":\\s*"(?:\\./)?([^"]*?)/?"`, 'm').exec(tsconfig)?.[1],
  );
  const stems = files.map((file) => stemOf(posix.normalize(file)));
  const sources = stems.flatMap((stem) => {
    const rest = outDir && stem.startsWith(`${outDir}/`) ? stem.slice(outDir.length + 1) : stem.replace(BUILT, '');
    return rest === stem ? [stem, `src/${stem}`] : [`${rootDir}/${rest}`, `src/${rest}`, stem, rest];
  });
  return [...new Set(sources.map((stem) => posix.join(folder, stem)))];
}

function declaredEntries(manifest: Record<string, unknown>): [string, string[]][] {
  const { exports, source, types, typings, module, main } = manifest;
  if (isRecord(exports) && Object.keys(exports).some((key) => key.startsWith('.')))
    return Object.entries(exports).map(([pattern, value]) => [pattern, leaves(value)]);
  const files = leaves(exports ?? [source, module, main, types, typings]);
  return files.length > 0 ? [['.', files]] : [];
}

export function packageOf(folder: string, manifest: Record<string, unknown>, read: ReadFile): Package {
  const aliases = Object.entries(isRecord(manifest.imports) ? manifest.imports : {});
  const entries: [string, string[]][] = [
    ...declaredEntries(manifest),
    ...aliases.map(([pattern, value]): [string, string[]] => [pattern, leaves(value)]),
    // A bundler can name its output anything, and without `exports` any file can be imported.
    ['.', ['index']],
    ['./*', ['*']],
  ];
  return {
    folder,
    name: typeof manifest.name === 'string' ? manifest.name : undefined,
    entries: entries.map(([pattern, files]) => [pattern, sourcesOf(folder, files, read)]),
  };
}

/** A package is published if it has a name and an entry point, and is not private. */
export function publishedAs(path: string, read: ReadFile): Published | undefined {
  let folder = posix.dirname(path);
  while (folder !== '.' && read(`${folder}/package.json`) === null) folder = posix.dirname(folder);
  const manifest = tryJson(read(posix.join(folder, 'package.json')) ?? '');
  if (!isRecord(manifest) || typeof manifest.name !== 'string' || manifest.private) return undefined;
  const keys = keysOf(path);
  const isEntry = declaredEntries(manifest).some(([, files]) =>
    sourcesOf(folder, files, read).some((source) => keys.some((key) => substitute([[source, ['']]], key).length > 0)),
  );
  return isEntry ? { name: manifest.name, stable: !/^0\.|-/.test(String(manifest.version)) } : undefined;
}
