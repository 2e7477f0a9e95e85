import { remembered } from '../../base/memo.ts';
import type { ImportRoute, Users } from '../../parse/graph/users.ts';
import type { Resolution, SourceView } from '../../parse/graph/view.ts';
import { languageOf } from '../../parse/languages/index.ts';
import type { SymbolChange, ViewPair } from './symbols.ts';

/** Whether the comment above a declaration tells users not to rely on it. */
function isDisclaimed(before: SourceView, found: Resolution): boolean {
  if (typeof found !== 'object') return false;
  const text = before.text(found.path) ?? '';
  const above = text.slice(0, Math.max(0, text.indexOf(found.declaration.source.split('\n')[0] ?? '')));
  return /@(deprecated|internal|experimental|alpha)\b(?:(?!\*\/)[\s\S])*\*\/[\s\w]*$/.test(above.slice(-2000));
}

/** Whether a file loses a value that it offered to all, or that value takes less than it did. */
function narrowsValue(
  { before, after }: ViewPair,
  path: string,
  { name, change, differences, old }: SymbolChange,
): boolean {
  if (!differences.some(({ grade, through }) => grade === 'narrowed' && !through)) return false;
  if (before.reading(path)?.outline?.exports.get(name)?.hidden) return false;
  const now = after.reading(path)?.outline;
  // The file still means to export it, from a module that has yet to be written.
  if (change === 'removed' && (now?.exports.has(name) || now?.stars.some((star) => !after.target(path, star))))
    return false;
  return typeof old !== 'object' || !old.declaration.shape().typeOnly;
}

/** Whether an entry point still has a name that has left its file. It may have changed its extension, or become a folder. */
function stillOffers({ before, after }: ViewPair, entry: string, { name, member }: ImportRoute): boolean {
  if (after.text(entry) !== null) return !member && !!after.lookup(entry, name);
  return after.resolve({ from: entry, keys: before.keysOf(entry) }).some((file) => after.lookup(file, name));
}

/** What would fail at run time for users of a published package: an entry point loses a value, or takes less than it did. */
export function publicBreaks(
  versions: ViewPair,
  path: string,
  symbols: Map<string, SymbolChange>,
  { outlets }: Users,
): string[] {
  const { before } = versions;
  const publishedAs = remembered((entry) => languageOf(path)?.load()?.publishedAs?.(entry, before.text));
  const broken = outlets.flatMap(({ path: outlet, route }) => {
    const symbol = symbols.get(route.symbol);
    const published = symbol && narrowsValue(versions, path, symbol) && publishedAs(outlet);
    if (!published || isDisclaimed(before, symbol.old)) return [];
    const name = route.member ?? route.name;
    if (symbol.change === 'removed')
      return stillOffers(versions, outlet, route) ? [] : `${published.name} no longer exports ${name}`;
    // Before 1.0 a signature is not promised to stay.
    return published.stable ? `${published.name} changes ${name}` : [];
  });
  return [...new Set(broken)];
}
