import { posix } from 'node:path';
import { cached } from '../../../base/memo.ts';
import { foldersAbove } from '../folders.ts';
import type { Files, Language, Layout } from '../language.ts';
import { AUTO_IMPORT } from '../outline.ts';
import type { AutoImports } from './auto-imports.ts';
import { groupsFor, stemOf, stemsOf, substitute } from './keys.ts';
import type { ScriptSettings } from './layout.ts';
import type { Package } from './packages.ts';
import type { ResolverOptions } from './tsconfig.ts';

// TypeScript's resolution, but for its last step: it gives every module that a specifier may stand for, whether or not its file
// exists. test/gate/parse/languages/resolve.test.ts holds it to the compiler's own.

/** With a package's folder after it, the key of all that is auto-imported there. */
const AUTO = 'auto:';
/** Under this name Nuxt offers the same names to an import. */
export const ALL_AUTO_IMPORTS = '#imports';
const RELATIVE = /^\.\.?(\/|$)/;

/** What applies to the files of one folder, the nearest first. */
interface Surroundings {
  configs: ResolverOptions[];
  packages: Package[];
  auto?: AutoImports;
}

const surroundings = new WeakMap<ScriptSettings, Map<string, Surroundings>>();
const settingsOf = (layout: () => Layout): ScriptSettings => layout().settings as ScriptSettings;

function around(settings: ScriptSettings, path: string): Surroundings {
  const known = cached(surroundings, settings, () => new Map<string, Surroundings>());
  return cached(known, posix.dirname(path), () => {
    const above = foldersAbove(path);
    const indexes = new Set(above.flatMap((folder) => settings.scopes[`${folder}/`] ?? []));
    return {
      configs: [...indexes].flatMap((index) => settings.configs[index] ?? []),
      packages: settings.packages.filter(({ folder }) => above.includes(folder)).reverse(),
      auto: above.flatMap((folder) => settings.autoImports.filter((found) => found.folder === folder))[0],
    };
  });
}

export const autoImportsAt = (path: string, { layout }: Files): AutoImports | undefined =>
  around(settingsOf(layout), path).auto;

const packageName = (specifier: string): string => /^(@[^/]+\/)?[^/]*/.exec(specifier)?.[0] ?? '';

/** A folder with a package.json stands for that package's entry point. */
function withEntry({ packages }: ScriptSettings, target: string, fallback = target): string[] {
  const found = packages.find(({ folder }) => folder === target || `${folder}/` === target);
  return [...substitute(found?.entries ?? [], '.'), fallback];
}

function relativeTargets(settings: ScriptSettings, from: string, specifier: string): string[] {
  const target = posix.join(posix.dirname(from), specifier);
  const roots = around(settings, from).configs.find(({ rootDirs }) => rootDirs.length > 0)?.rootDirs ?? [];
  const [root] = roots
    .filter((folder) => folder === '.' || target.startsWith(`${folder}/`))
    .sort()
    .reverse();
  const twins =
    root === undefined
      ? []
      : roots.map((other) => posix.join(other, root === '.' ? target : target.slice(root.length)));
  const isFolder = /(^|\/)\.{0,2}$/.test(specifier);
  return [target, ...twins].flatMap((path) => withEntry(settings, path, isFolder ? posix.join(path, 'index') : path));
}

function packageTargets(settings: ScriptSettings, from: string, specifier: string): string[] {
  const { packages: own } = around(settings, from);
  const given = packageName(specifier);
  const { name, folder } = own.flatMap(({ links }) => links?.filter(([alias]) => alias === given) ?? [])[0]?.[1] ?? {
    name: given,
  };
  const named = settings.packages.filter((found) =>
    name === undefined ? found.folder === folder : found.name === name,
  );
  const target = own.find((found) => named.includes(found)) ?? named[0];
  return substitute(target?.entries ?? [], `.${specifier.slice(given.length)}`);
}

function bareTargets(settings: ScriptSettings, from: string, specifier: string): string[] {
  const { configs, packages } = around(settings, from);
  const [own] = packages;
  const aliased = configs
    .flatMap(({ aliases }) => substitute(aliases, specifier))
    .flatMap((target) => withEntry(settings, target));
  if (specifier.startsWith('#'))
    return [
      ...aliased,
      ...substitute(own?.entries ?? [], specifier),
      ...substitute(own?.forwards ?? [], specifier).flatMap((other) => packageTargets(settings, from, other)),
    ];
  // These two are nearly always a bundler's alias for the source folder, set in code that gate does not run.
  if (/^[@~]\//.test(specifier))
    return [...aliased, ...['src', '.'].map((folder) => posix.join(own?.folder ?? '.', folder, specifier.slice(2)))];
  return [...aliased, ...packageTargets(settings, from, specifier)];
}

export function keysFor(layout: () => Layout, from: string, given: string): string[] {
  const specifier = given.replace(/\?.*/, '');
  if (/^\w+:/.test(specifier)) return [];
  const settings = settingsOf(layout);
  const { configs, auto } = around(settings, from);
  if (specifier === AUTO_IMPORT || (specifier === ALL_AUTO_IMPORTS && auto?.exporters[0]))
    return auto?.exporters[0] ? [AUTO + auto.folder] : [];
  const stems = (RELATIVE.test(specifier) ? relativeTargets : bareTargets)(settings, from, specifier).map(stemOf);
  const suffixes = configs.find((config) => config.suffixes.length > 0)?.suffixes;
  const keys = suffixes
    ? stems.flatMap((stem) => [stem, `${stem}/index`].flatMap((file) => suffixes.map((suffix) => file + suffix)))
    : stems;
  return [...new Set(keys)].filter((key) => !key.startsWith('../'));
}

export function keysOf(path: string, files: Files): string[] {
  const auto = autoImportsAt(path, files);
  return auto?.exporters.includes(posix.dirname(path)) ? [...stemsOf(path), AUTO + auto.folder] : stemsOf(path);
}

export function filesFor(key: string, files: Files): string[][] {
  if (!key.startsWith(AUTO)) return groupsFor(key);
  const auto = settingsOf(files.layout).autoImports.find(({ folder }) => AUTO + folder === key);
  return [auto?.exporters.flatMap(files.list).filter((path) => /\.[cm]?[jt]sx?$/.test(path)) ?? []];
}

const ASSET =
  /\.(s?css|sass|less|styl|json|ya?ml|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|md|html|txt|wasm|node)(\?|$)/;

/** A bare name is a package's only if Node has it, a manifest asks for it, or it is installed. */
export const looksLocal: Language['looksLocal'] = (specifier, from, files) => {
  if (specifier === AUTO_IMPORT || /^\w+:/.test(specifier) || ASSET.test(specifier)) return false;
  const name = packageName(specifier);
  const { isBuiltin } = require('node:module') as typeof import('node:module');
  if (RELATIVE.test(specifier) || settingsOf(files.layout).packages.some((found) => found.name === name)) return true;
  const isPackageIn = (folder: string): boolean =>
    [`"${name}":`, `"@types/${name}":`].some((key) => files.read(posix.join(folder, 'package.json'))?.includes(key)) ||
    files.exists(posix.join(folder, 'node_modules', name, 'package.json'));
  return name.startsWith('#') || !(isBuiltin(specifier) || foldersAbove(from).some(isPackageIn));
};

/** A default export is auto-imported under the name of its file, which the index does not follow. */
export const gap: Language['gap'] = (path, files, names) => {
  const auto = names.includes('default') ? autoImportsAt(path, files) : undefined;
  if (path.endsWith('.vue')) return auto?.components ? 'templates can use it with no import' : undefined;
  return auto?.exporters.includes(posix.dirname(path)) ? 'its default export can be used with no import' : undefined;
};
