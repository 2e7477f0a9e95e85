import { posix } from 'node:path';
import { isRecord, recordOf } from '../../../base/text/json.ts';
import { foldersAbove } from '../folders.ts';
import { type Mapping, substitute } from './keys.ts';
import type { Package } from './packages.ts';

/** What one tsconfig, with those that it extends, makes of a specifier. */
export interface ResolverOptions {
  aliases: Mapping[];
  rootDirs: string[];
  suffixes: string[];
}

interface Tsconfig {
  options: ResolverOptions;
  /** Its `include` and `files`, from the root. */
  included: string[];
  references: string[];
}

/** Reads configuration, and keeps track of the files that it came from. */
export interface ConfigReader {
  json(path: string, folder: string): Record<string, unknown>;
  /** The first of these that exists. If none does, the index watches for them. */
  first(paths: string[]): string | undefined;
  report(folder: string, text: string): void;
}

/** The fields that `extends` passes on, with their paths from the root. */
interface Inherited {
  baseUrl?: string;
  paths?: { folder: string; patterns: Record<string, unknown> };
  rootDirs?: string[];
  suffixes?: string[];
  include?: string[];
  files?: string[];
}

const strings = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

function basesOf(path: string, name: string, packages: Package[]): string[] {
  if (name.startsWith('.')) return [posix.join(posix.dirname(path), name)];
  const local = packages.find((found) => found.name && `${name}/`.startsWith(`${found.name}/`));
  if (!local) return foldersAbove(path).map((folder) => posix.join(folder, 'node_modules', name));
  const rest = name.slice(local.name?.length);
  const exported = substitute(local.entries, `.${rest}`).filter((file) => file.endsWith('.json'));
  return [...exported, posix.join(local.folder, rest)];
}

/** `owner` is the folder whose imports may be missed if it cannot be read. */
export function readTsconfig(start: string, owner: string, packages: Package[], reader: ConfigReader): Tsconfig {
  const home = posix.dirname(start);
  const place = (base: string, target: string): string =>
    /^\$\{configDir\}/.test(target) ? posix.join(home, target.replace(/^[^}]*\}/, '')) : posix.join(base, target);

  function inherit(path: string, json: Record<string, unknown>, chain: string[]): Inherited {
    const found: Inherited = {};
    for (const name of strings(json.extends)) {
      const files = basesOf(path, name, packages).flatMap((base) => [base, `${base}.json`, `${base}/tsconfig.json`]);
      const parent = reader.first(files.filter((file) => file.endsWith('.json')));
      if (parent && !chain.includes(parent))
        Object.assign(found, inherit(parent, reader.json(parent, owner), [...chain, parent]));
      // A shared base from a package that is not installed sets no paths of this project.
      else if (parent || name.startsWith('.'))
        reader.report(owner, `${path} extends ${name}, which ${parent ? 'extends it in turn' : 'is missing'}`);
    }
    const folder = posix.dirname(path);
    const placed = (value: unknown): string[] => strings(value).map((target) => place(folder, target));
    const { baseUrl, paths, rootDirs, moduleSuffixes } = recordOf(json.compilerOptions);
    if (baseUrl !== undefined) [found.baseUrl] = placed(baseUrl);
    if (isRecord(paths)) found.paths = { folder, patterns: paths };
    if (rootDirs) found.rootDirs = placed(rootDirs);
    if (moduleSuffixes) found.suffixes = strings(moduleSuffixes);
    if (json.include) found.include = placed(json.include);
    if (json.files) found.files = placed(json.files);
    return found;
  }

  const json = reader.json(start, owner);
  const { baseUrl, paths, rootDirs = [], suffixes = [], include = [], files = [] } = inherit(start, json, [start]);
  const aliases = Object.entries(paths?.patterns ?? {}).map(([pattern, targets]): Mapping => {
    const placed = strings(targets).map((target) => place(baseUrl ?? paths?.folder ?? '.', target));
    return [pattern, placed.filter((target) => !inNodeModules(target))];
  });
  if (baseUrl !== undefined) aliases.push(['*', [posix.join(baseUrl, '*')]]);
  const references = [json.references].flat().flatMap((reference) => strings(recordOf(reference).path));
  return {
    options: {
      aliases: aliases.filter(([, targets]) => targets.length > 0),
      rootDirs: rootDirs.map((folder) => folder.replace(/\/$/, '')),
      suffixes,
    },
    included: [...include, ...files].filter((path) => !inNodeModules(path)),
    references: references.map((path) => posix.join(home, path, path.endsWith('.json') ? '' : 'tsconfig.json')),
  };
}

export const inNodeModules = (path: string): boolean => /(^|\/)node_modules(\/|$)/.test(path);
