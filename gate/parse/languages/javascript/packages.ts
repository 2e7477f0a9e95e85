import { posix } from 'node:path';
import { isRecord, MAX_NESTING, recordOf, tryJson } from '../../../base/text/json.ts';
import type { Published, ReadFile } from '../language.ts';
import { type Mapping, stemOf, stemsOf, substitute } from './keys.ts';

export interface Package {
  folder: string;
  name?: string;
  /** From `.` and `./sub/*`, or from `#alias`, to keys. */
  entries: Mapping[];
  /** From `#alias` to another package. */
  forwards?: Mapping[];
  /** The dependencies that are a folder, or a package of another name. */
  links?: [alias: string, target: { name?: string; folder?: string }][];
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

/** `file:../a`, `link:../a`, `workspace:../a` and `workspace:other@*`. */
function linksOf(folder: string, manifest: Record<string, unknown>): NonNullable<Package['links']> {
  const fields = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
  return fields
    .flatMap((field) => Object.entries(recordOf(manifest[field])))
    .flatMap(([alias, range]): NonNullable<Package['links']> => {
      const path = /^(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?\/))(.+?)\/?$/.exec(String(range))?.[1];
      const name = /^workspace:(@?[^@]+)@/.exec(String(range))?.[1];
      if (path) return [[alias, { folder: posix.join(folder, path) }]];
      return name ? [[alias, { name }]] : [];
    });
}

export function packageOf(folder: string, manifest: Record<string, unknown>, read: ReadFile): Package {
  const aliases = (isFile: boolean): Mapping[] =>
    Object.entries(recordOf(manifest.imports))
      .map(
        ([pattern, value]): Mapping => [pattern, leaves(value).filter((target) => target.startsWith('.') === isFile)],
      )
      .filter(([, targets]) => targets.length > 0);
  const [forwards, links] = [aliases(false), linksOf(folder, manifest)];
  const entries: [string, string[]][] = [
    ...declaredEntries(manifest),
    ...aliases(true),
    // A bundler can name its output anything, and without `exports` any file can be imported.
    ['.', ['index']],
    ['./*', ['*']],
  ];
  return {
    folder,
    name: typeof manifest.name === 'string' ? manifest.name : undefined,
    entries: entries.map(([pattern, files]) => [pattern, sourcesOf(folder, files, read)]),
    forwards: forwards[0] && forwards,
    links: links[0] && links,
  };
}

/** A package is published if it has a name and an entry point, and is not private. */
export function publishedAs(path: string, read: ReadFile): Published | undefined {
  let folder = posix.dirname(path);
  while (folder !== '.' && read(`${folder}/package.json`) === null) folder = posix.dirname(folder);
  const manifest = tryJson(read(posix.join(folder, 'package.json')) ?? '');
  if (!isRecord(manifest) || typeof manifest.name !== 'string' || manifest.private) return undefined;
  const keys = stemsOf(path);
  const isEntry = declaredEntries(manifest).some(([, files]) =>
    sourcesOf(folder, files, read).some((source) => keys.some((key) => substitute([[source, ['']]], key).length > 0)),
  );
  return isEntry ? { name: manifest.name, stable: !/^0\.|-/.test(String(manifest.version)) } : undefined;
}
