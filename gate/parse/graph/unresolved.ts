import { posix } from 'node:path';
import { cached, remembered } from '../../base/memo.ts';
import { listed } from '../../base/text/printable.ts';
import type { Files, Language } from '../languages/language.ts';
import { ALL, type Import, TOP_LEVEL } from '../languages/outline.ts';
import { linksTo } from './buckets.ts';
import { type ImportLink, UNRESOLVED } from './links.ts';
import type { Users } from './users.ts';
import type { SourceView } from './view.ts';

// An import that looks local and leads to no file, such as one by a bundler's alias, may mean any file. It counts against those
// that have the name which it takes.

/** The links to store for such imports of a file. `found` keeps, from file to file, whether a key has a file. */
export function unresolvedLinks(
  language: Language,
  files: Files,
  from: string,
  imports: Import[],
  found: Map<string, boolean>,
): ImportLink[] {
  const { looksLocal } = language;
  if (!looksLocal) return [];
  const hasFile = (key: string): boolean =>
    language.filesFor(key, files, from).some((group) => group.some(files.exists));
  const isUnresolved = remembered(
    (specifier) =>
      looksLocal(specifier, from, files) &&
      !language.keysFor(files.layout, from, specifier).some((key) => cached(found, key, hasFile)),
  );
  return imports
    .filter(({ specifier }) => isUnresolved(specifier))
    .map(({ specifier, name, line, sites }) => ({
      from,
      keys: [UNRESOLVED],
      specifier,
      name,
      line: line ?? sites[0]?.line,
      sites: [],
    }));
}

/** What a module is called: the last part of its path or specifier, without an extension or `index`. */
const titleOf = (path: string): string =>
  posix.basename(path.replace(/(\/index)?(\.\w+)*(\?.*)?$/, '')).replace(/^\W+/, '');

/** Whether a file has the start and the extension of a specifier with a `*` in it. */
function fitsPattern(view: SourceView, from: string, pattern: string, path: string): boolean {
  const extension = /\.(?![cm]?js$)\w+$/.exec(pattern)?.[0] ?? '';
  const starts = view.keysFor(from, pattern.replace(/[*{].*/, '*')).map((key) => key.replace(/\*.*/, ''));
  return path.endsWith(extension) && starts.some((start) => path.startsWith(start));
}

/** Says which of those imports may mean one of these symbols, where they are declared or passed on. */
export function unresolvedAmong(view: SourceView, outlets: Users['outlets']): string | undefined {
  if (!view.store?.summary.unresolved || outlets.length === 0) return undefined;
  const names = new Set(outlets.map(({ route }) => route.name));
  const titles = new Set(outlets.map(({ path }) => titleOf(path)));
  function mayMean({ from, name, specifier = '' }: ImportLink): boolean {
    if (specifier.includes('*')) return outlets.some(({ path }) => fitsPattern(view, from, specifier, path));
    // These names say nothing by themselves, so the module's own name has to fit.
    if (name !== ALL && name !== TOP_LEVEL && name !== 'default') return names.has(name);
    return (name === ALL || names.has(name) || names.has(ALL)) && titles.has(titleOf(specifier));
  }
  const places = linksTo(view.store, UNRESOLVED, [...names])
    .filter((link) => mayMean(link) && !view.overlay.has(link.from))
    .filter(({ from, specifier = '' }) => view.resolve({ from, keys: view.keysFor(from, specifier) }).length === 0)
    .map(({ from, line, specifier }) => `${from}:${line} imports ${specifier}`);
  return places[0] && `${listed([...new Set(places)], 2)}, which gate cannot resolve and may mean this file`;
}
