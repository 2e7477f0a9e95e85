import { posix } from 'node:path';
import { isRecord, recordOf } from '../../../base/text/json.ts';
import { readJson } from '../../../base/text/jsonc.ts';
import { foldersAbove } from '../folders.ts';
import type { Layout, ReadFile } from '../language.ts';
import { type Mapping, stemOf, substitute } from './keys.ts';
import { type Package, packageOf } from './packages.ts';

interface Settings {
  packages: Package[];
  /** What the tsconfig files of each folder make of a bare specifier. */
  aliases: Record<string, Mapping[]>;
}

interface Options {
  baseUrl?: string;
  paths?: { folder: string; patterns: Record<string, unknown> };
}

const strings = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

function mappingsOf({ baseUrl, paths }: Options, folder: string): Mapping[] {
  const place = (target: string, base: string): string =>
    /^\$\{configDir\}/.test(target) ? posix.join(folder, target.replace(/^[^}]*\}/, '')) : posix.join(base, target);
  const mappings = Object.entries(paths?.patterns ?? {}).map(
    ([pattern, targets]): Mapping => [
      pattern,
      strings(targets).map((target) => place(target, baseUrl ?? paths?.folder ?? '.')),
    ],
  );
  return baseUrl === undefined ? mappings : [...mappings, ['*', [posix.join(baseUrl, '*')]]];
}

/** Reads every package.json and tsconfig. One that is damaged gives what can be read of it, and a problem. */
export function readLayout(configs: string[], read: ReadFile): Layout {
  const settings: Settings = { packages: [], aliases: {} };
  const sources = new Set<string>();
  const problems: Layout['problems'] = [];

  function load(path: string, folder: string): Record<string, unknown> {
    sources.add(path);
    const { value, problem } = readJson(read(path)?.trim() || '{}', true);
    if (problem) problems.push({ folder, text: `${path}:${problem.line} is not valid JSON` });
    return recordOf(value);
  }

  function parentOf(path: string, name: string): string | undefined {
    const local = settings.packages.find((found) => found.name && `${name}/`.startsWith(`${found.name}/`));
    const bases = name.startsWith('.')
      ? [posix.join(posix.dirname(path), name)]
      : local
        ? [posix.join(local.folder, name.slice(local.name?.length))]
        : foldersAbove(path).map((folder) => posix.join(folder, 'node_modules', name));
    return bases.flatMap((base) => [base, `${base}.json`, `${base}/tsconfig.json`]).find((file) => read(file) !== null);
  }

  function optionsOf(path: string, folder: string, chain: string[]): Options {
    const { extends: parents, compilerOptions } = load(path, folder);
    const options: Options = {};
    for (const name of strings(parents)) {
      const parent = parentOf(path, name);
      if (parent && !chain.includes(parent)) Object.assign(options, optionsOf(parent, folder, [...chain, parent]));
      // A shared base from a package that is not installed sets no paths of this project.
      else if (parent || name.startsWith('.'))
        problems.push({
          folder,
          text: `${path} extends ${name}, which ${parent ? 'extends it in turn' : 'is missing'}`,
        });
    }
    const { baseUrl, paths } = recordOf(compilerOptions);
    if (typeof baseUrl === 'string') options.baseUrl = posix.join(posix.dirname(path), baseUrl);
    if (isRecord(paths)) options.paths = { folder: posix.dirname(path), patterns: paths };
    return options;
  }

  const sorted = configs.toSorted((a, b) => a.length - b.length || (a < b ? -1 : 1));
  const isManifest = (path: string): boolean => posix.basename(path) === 'package.json';
  for (const path of sorted.filter(isManifest)) {
    const folder = posix.dirname(path);
    settings.packages.push(packageOf(folder, load(path, folder), read));
  }
  for (const path of sorted.filter((config) => !isManifest(config))) {
    const folder = posix.dirname(path);
    const mappings = mappingsOf(optionsOf(path, folder, [path]), folder);
    if (mappings.length > 0) settings.aliases[`${folder}/`] = [...(settings.aliases[`${folder}/`] ?? []), ...mappings];
  }
  return { settings, sources: [...sources], problems };
}

function bareTargets({ packages, aliases }: Settings, from: string, specifier: string): string[] {
  const above = foldersAbove(from);
  const aliased = above.flatMap((folder) => substitute(aliases[`${folder}/`] ?? [], specifier));
  const own = (): Package | undefined => packages.findLast(({ folder }) => above.includes(folder));
  if (specifier.startsWith('#')) return [...aliased, ...substitute(own()?.entries ?? [], specifier)];
  // These two are nearly always a bundler's alias for the source folder, set in code that gate does not run.
  if (/^[@~]\//.test(specifier))
    return [...aliased, ...['src', '.'].map((folder) => posix.join(own()?.folder ?? '.', folder, specifier.slice(2)))];
  const name = /^(@[^/]+\/)?[^/]*/.exec(specifier)?.[0] ?? '';
  const named = packages.filter((found) => found.name === name);
  const target = named.findLast(({ folder }) => above.includes(folder)) ?? named[0];
  return [...aliased, ...substitute(target?.entries ?? [], `.${specifier.slice(name.length)}`)];
}

export function keysFor(layout: () => Layout, from: string, given: string): string[] {
  const specifier = given.replace(/\?.*/, '');
  if (/^\w+:/.test(specifier)) return [];
  const targets = /^\.\.?(\/|$)/.test(specifier)
    ? [posix.join(posix.dirname(from), specifier, /(^|\/)\.{0,2}$/.test(specifier) ? 'index' : '')]
    : bareTargets(layout().settings as Settings, from, specifier);
  return [...new Set(targets.map(stemOf))].filter((key) => !key.startsWith('../'));
}
