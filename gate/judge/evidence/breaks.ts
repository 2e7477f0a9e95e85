import { count } from '../../base/text/printable.ts';
import type { Break } from '../../parse/graph/break.ts';
import { accessesOf } from '../../parse/graph/members.ts';
import type { Use, Users } from '../../parse/graph/users.ts';
import type { Definition, Resolution, SourceView } from '../../parse/graph/view.ts';
import { isTyped, languageOf } from '../../parse/languages/index.ts';
import { ALL, type Site } from '../../parse/languages/outline.ts';
import { requiredCount } from './differences.ts';
import { isPrimitive, newMisfit } from './misfit.ts';
import type { SymbolChange, ViewPair } from './symbols.ts';

/** What a use reaches after the change. A symbol that left its file may still be where the user looks for it. */
function reachedBy({ before, after }: ViewPair, { link, name, member, within }: Use, symbol: SymbolChange): Resolution {
  const onlyAdds = (found: Resolution): boolean =>
    typeof found === 'object' && !!found.outline.exports.get(symbol.name)?.adds;
  if (symbol.now && (!onlyAdds(symbol.now) || onlyAdds(symbol.old))) return symbol.now;
  if (member === undefined) return after.reached(link, name);
  if (within === undefined) return undefined;
  // The module behind a namespace may have become a folder, or changed its extension.
  const isGone = after.text(within) === null;
  return isGone ? after.reached({ from: within, keys: before.keysOf(within) }, member) : after.lookup(within, member);
}

function everyLine({ link, sites, member }: Use, symbol: string, why: string): Break[] {
  const lines = [
    ...(link.line === undefined || member !== undefined ? [] : [link.line]),
    ...sites.flatMap(({ line, via }) => (via ? [] : line)),
  ];
  return lines.map((line) => ({ path: link.from, line, symbol, why }));
}

/** Checks each use that the index knows against what it will find after the change. */
export function brokenUses(
  { before, after }: ViewPair,
  path: string,
  symbols: Map<string, SymbolChange>,
  { uses }: Users,
): Break[] {
  const language = languageOf(path)?.load();
  const goneKeys = after.text(path) === null ? before.keysOf(path) : [];
  return uses.flatMap((use): Break[] => {
    const symbol = symbols.get(use.symbol);
    if (goneKeys.some((key) => use.link.keys.includes(key)) && after.resolve(use.link).length === 0)
      return everyLine(use, use.symbol || ALL, `imports ${path}, which is gone`);
    if (!symbol?.old || symbol.differences.length === 0) return [];
    const [old, now] = [symbol.old, reachedBy({ before, after }, use, symbol)];
    if (!now) {
      const isLost = (site: Site): boolean => !use.link.loose || !after.isBuiltIn(use.link.from, use.name, site);
      const lost = everyLine({ ...use, sites: use.sites.filter(isLost) }, symbol.name, 'is no longer exported');
      return use.link.loose && isTyped(use.link.from) ? lost.map((found) => ({ ...found, unimported: true })) : lost;
    }
    if (old === 'opaque' || now === 'opaque') return [];
    const reaches = (privacy: number): boolean =>
      language?.reaches?.(privacy, now.path, use.link.from, after.files(path)) ?? true;
    return use.sites.flatMap((site) => {
      // A member of a function's result is named after the type that has it.
      const owner = site.via && symbol.differences.find(({ member }) => member === site.member)?.through;
      const type = owner ?? (site.inner && site.member) ?? symbol.name;
      const why = newMisfit(old, now, site, reaches, (...asked) => after.supplies(now.path, type, ...asked));
      const name = [owner ?? symbol.name, site.member, site.inner].filter(Boolean).join('.');
      return why ? [{ path: use.link.from, line: site.line, symbol: name, why }] : [];
    });
  });
}

/**
 * Where a function that now needs more arguments gets them unseen: as a callback, or from a spread that the compiler can count
 * at Stop. All are approximate.
 */
export function uncountedCalls({ name, old, now }: SymbolChange, path: string, sites: Site[]): Break[] {
  const open = sites.filter(({ passed, args, member }) => member === undefined && (passed || args?.includes('...')));
  if (open.length === 0 || typeof old !== 'object' || typeof now !== 'object') return [];
  const [was, is] = [old, now].map(({ declaration }) => declaration.shape().signatures[0]);
  const needed = is ? requiredCount(is) : 0;
  if (!was || needed <= requiredCount(was)) return [];
  // A handler that starts to take its event still fits.
  const mayBeEvent = needed === 1 && !is?.parameters[0]?.shape.alternatives.some(isPrimitive);
  return open
    .filter(({ args }) => (args ? isTyped(path) && args.length <= needed && args[0] !== '{}' : !mayBeEvent))
    .map(({ line, args }) => {
      const why = `${args ? 'passes a spread' : 'is a callback'} where it now needs ${count(needed, 'argument')}`;
      return { path, line, symbol: name, why, approximate: true };
    });
}

/** Names that so many built-in things have that a match by name says nothing. */
const isCommon = (member: string): boolean =>
  [Array.prototype, String.prototype, Map.prototype, Promise.prototype, Error.prototype].some(
    (known) => member in known,
  );

const isCommonIn = (path: string, member: string): boolean => (languageOf(path)?.load()?.isCommon ?? isCommon)(member);

/** The members that are gone or ask for more, and whose names are used nearby but are too common to be matched. */
export function unmatchedMembers(after: SourceView, path: string, symbols: SymbolChange[], near: string[]): string[] {
  const names = symbols.flatMap(({ name, differences }) =>
    differences.flatMap(({ grade, member, through }) =>
      grade === 'narrowed' &&
      member &&
      isCommonIn(path, member) &&
      near.some((file) => after.text(file)?.includes(`.${member}`))
        ? `${through ?? name}.${member}`
        : [],
    ),
  );
  return [...new Set(names)];
}

/** Uses of changed members, found by their name alone in files near the symbol. They are marked approximate. */
export function brokenMembers(after: SourceView, symbols: SymbolChange[], near: string[]): Break[] {
  const checked = new Set<string>();
  return symbols.flatMap(({ name, old, now, differences }) => {
    if (typeof old !== 'object' || typeof now !== 'object') return [];
    return differences.flatMap(({ grade, member, through }) => {
      if (
        member === undefined ||
        (grade !== 'narrowed' && grade !== 'retyped' && grade !== 'required') ||
        isCommonIn(now.path, member)
      )
        return [];
      const owner = (found: Definition): Definition => ({
        ...found,
        declaration: (through !== undefined && found.outline.declarations.get(through)) || found.declaration,
      });
      const symbol = `${through ?? name}.${member}`;
      if (checked.has(symbol)) return [];
      checked.add(symbol);
      const [was, is] = [owner(old), owner(now)];
      // Only a member that is gone or callable can be judged.
      if (is.declaration.shape().members.get(member)?.signatures.length === 0) return [];
      const privacy = was.declaration.shape().members.get(member)?.privacy;
      const reaches = languageOf(was.path)?.load()?.reaches;
      const able = near.filter(
        (path) => !privacy || (reaches?.(privacy, was.path, path, after.files(was.path)) ?? true),
      );
      return accessesOf(after, able, member).flatMap(({ path, site }) => {
        const why = newMisfit(was, is, site, undefined, (_, given) =>
          after.supplies(is.path, through ?? name, member, given),
        );
        return why ? [{ path, line: site.line, symbol, why, approximate: true }] : [];
      });
    });
  });
}
