import { posix } from 'node:path';
import { recordOf } from '../../../base/text/json.ts';
import { readJson } from '../../../base/text/jsonc.ts';
import { foldersAbove } from '../folders.ts';
import type { Layout, ReadFile } from '../language.ts';
import { type AutoImports, readAutoImports } from './auto-imports.ts';
import { type Package, packageOf } from './packages.ts';
import { type ConfigReader, type ResolverOptions, readTsconfig } from './tsconfig.ts';

export interface ScriptSettings {
  packages: Package[];
  configs: ResolverOptions[];
  /** By folder, with a slash at the end: the places in `configs` of those that apply in it. */
  scopes: Record<string, number[]>;
  autoImports: AutoImports[];
}

/** Where unplugin-auto-import and unplugin-vue-components write by default. Such files are often ignored by git. */
const GENERATED = ['auto-imports.d.ts', 'src/auto-imports.d.ts', 'components.d.ts', 'src/components.d.ts'];

/** The folder in which all that an `include` pattern matches lies. */
const folderOf = (pattern: string): string =>
  /[*?]|\.\w+$/.test(pattern) ? posix.dirname(pattern.replace(/[*?].*/, '_')) : pattern.replace(/\/$/, '');

/** Reads every package.json and tsconfig. One that is damaged gives what can be read of it, and a problem. */
export function readLayout(configs: string[], read: ReadFile): Layout {
  const settings: ScriptSettings = { packages: [], configs: [], scopes: {}, autoImports: [] };
  const sources = new Set(configs);
  const problems: Layout['problems'] = [];
  const watched: ReadFile = (path) => {
    sources.add(path);
    return read(path);
  };
  const reader: ConfigReader = {
    json(path, folder) {
      const { value, problem } = readJson(watched(path)?.trim() || '{}', true);
      if (problem) problems.push({ folder, text: `${path}:${problem.line} is not valid JSON` });
      return recordOf(value);
    },
    first(paths) {
      const found = paths.find((path) => read(path) !== null);
      for (const path of found ? [] : paths) sources.add(path);
      return found;
    },
    report: (folder, text) => problems.push({ folder, text }),
  };
  const declarations = new Map<string, string[]>();
  function declare(path: string, files: string[]): void {
    const above = foldersAbove(path);
    const folder = settings.packages.findLast((found) => above.includes(found.folder))?.folder ?? '.';
    declarations.set(folder, [...(declarations.get(folder) ?? []), ...files]);
  }

  const sorted = configs.toSorted((a, b) => a.length - b.length || (a < b ? -1 : 1));
  for (const path of sorted.filter((config) => posix.basename(config) === 'package.json')) {
    const folder = posix.dirname(path);
    settings.packages.push(packageOf(folder, reader.json(path, folder), read));
    const generated = GENERATED.map((file) => posix.join(folder, file));
    if (/"unplugin-(auto-import|vue-components)"/.test(read(path) ?? '')) declare(path, generated);
  }
  for (const path of sorted.filter((config) => config.endsWith('.d.ts'))) declare(path, [path]);

  // Each config with the folder that it serves. A generated one serves that of the config which refers to it.
  const owners = new Map(
    sorted.filter((path) => /config[^/]*\.json$/.test(path)).map((path) => [path, posix.dirname(path)]),
  );
  for (const [path, owner] of owners) {
    const { options, included, references } = readTsconfig(path, owner, settings.packages, reader);
    for (const other of references.filter((reference) => !owners.has(reference))) {
      if (reader.first([other])) owners.set(other, owner);
      else reader.report(owner, `${path} refers to ${other}, which is missing`);
    }
    declare(
      `${owner}/_`,
      included.filter((file) => /^[^*?]*\.d\.ts$/.test(file)),
    );
    if (Object.values(options).every((list) => list.length === 0)) continue;
    const index = settings.configs.push(options) - 1;
    for (const folder of new Set([owner, ...included.filter((file) => !file.endsWith('.d.ts')).map(folderOf)]))
      settings.scopes[`${folder}/`] = [...(settings.scopes[`${folder}/`] ?? []), index];
  }
  settings.autoImports = [...declarations].flatMap(
    ([folder, files]) => readAutoImports(folder, files, watched, (path) => read(path) !== null) ?? [],
  );
  return { settings, sources: [...sources], problems };
}
