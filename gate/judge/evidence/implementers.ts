import type { Break } from '../../parse/graph/break.ts';
import { linksUnder } from '../../parse/graph/importers.ts';
import type { SourceView } from '../../parse/graph/view.ts';
import { languageOf } from '../../parse/languages/index.ts';
import type { Search } from '../../parse/languages/language.ts';
import type { SymbolChange } from './symbols.ts';

/** The types that implemented a changed interface without naming it, and no longer do. `users` are the files that do name it. */
export function brokenImplementers(after: SourceView, path: string, symbols: SymbolChange[], users: string[]): Break[] {
  const language = languageOf(path)?.load();
  if (!language?.implementers) return [];
  const search: Search = {
    read: after.text,
    sitesOf: (specifier) =>
      language
        .keysFor(after.files(path).layout, path, specifier)
        .flatMap((key) => linksUnder(after, key))
        .flatMap(({ from, sites }) => sites.map((site) => ({ path: from, site }))),
    shapeOf(from, name) {
      const found = after.reached({ from, keys: after.keysOf(from), loose: true }, name);
      return typeof found === 'object' ? found.declaration.shape() : undefined;
    },
  };
  return symbols.flatMap(({ name, old, now, differences }) => {
    if (typeof old !== 'object' || typeof now !== 'object' || differences.every(({ through }) => through)) return [];
    const change = { path, name, users, old: old.declaration.shape(), now: now.declaration.shape() };
    return language.implementers?.(change, search).map((found) => ({ ...found, symbol: name })) ?? [];
  });
}
