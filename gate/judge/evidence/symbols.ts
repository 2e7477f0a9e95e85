import type { Resolution, SourceView } from '../../parse/graph/view.ts';
import { type Declaration, type Outline, TOP_LEVEL } from '../../parse/languages/outline.ts';
import { type Difference, differences, namesMentioned, worstGrade } from './differences.ts';

/** Past this many changed declarations, all of a file's are taken to be touched. */
const MAX_FOLLOWED = 300;
const MAX_CARRIED = 30;

export interface SymbolChange {
  /** The exported name, or TOP_LEVEL for the code that runs on import. */
  name: string;
  change: 'added' | 'removed' | 'changed';
  /** None when only its behaviour can have changed. */
  differences: Difference[];
  old: Resolution;
  now: Resolution;
}

export interface ViewPair {
  before: SourceView;
  after: SourceView;
}

const differs = (old: Declaration | undefined, now: Declaration | undefined): boolean =>
  !old || !now || (old.source !== now.source && !old.sameAs(now));

export function changedNames(old: Outline | undefined, now: Outline | undefined): string[] {
  const names = new Set([...(old?.declarations.keys() ?? []), ...(now?.declarations.keys() ?? [])]);
  return [...names].filter((name) => differs(old?.declarations.get(name), now?.declarations.get(name)));
}

/** The changed declarations, and those of the file whose code uses them. */
function touchedBy(changed: string[], { declarations }: Outline): Set<string> {
  const touched = new Set(changed);
  for (const name of touched) {
    if (touched.size > MAX_FOLLOWED) return new Set([...touched, ...declarations.keys()]);
    for (const [user, { source, refersTo }] of name === TOP_LEVEL ? [] : declarations)
      if (!touched.has(user) && source.includes(name) && refersTo(name)) touched.add(user);
  }
  return touched;
}

function compareFound(old: Resolution, now: Resolution): Difference[] {
  if (typeof old !== 'object' || typeof now !== 'object')
    return old && !now ? [{ grade: 'retyped' }] : [{ grade: 'inferred' }];
  return differs(old.declaration, now.declaration) ? differences(old.declaration.shape(), now.declaration.shape()) : [];
}

/** The differences of each declaration: its own, and those of the others that its surface mentions. */
function surfaceChanges(
  { before, after }: ViewPair,
  path: string,
  old: Outline,
  now: Outline,
  changed: string[],
  touched: Set<string>,
): Map<string, Difference[]> {
  const found = new Map<string, Difference[]>();
  const definition = (view: SourceView, outline: Outline, name: string): Resolution => {
    const declaration = outline.declarations.get(name);
    return declaration?.imported
      ? view.follow(path, declaration.imported)
      : declaration && { path, outline, declaration };
  };
  for (const name of changed.filter((local) => old.declarations.has(local) && touched.has(local))) {
    const own = compareFound(definition(before, old, name), definition(after, now, name));
    if (own.length > 0) found.set(name, own);
  }
  const surfaces = new Map<string, Record<'names' | 'infers', Set<string>>>();
  for (const [origin, own] of [...found]) {
    const reached = new Map([[origin, own.slice(0, MAX_CARRIED)]]);
    for (const [name, carried] of reached) {
      for (const user of touched) {
        const declaration = now.declarations.get(user);
        if (reached.has(user) || !declaration?.source.includes(name) || !old.declarations.has(user)) continue;
        const surface = surfaces.get(user) ?? {
          names: namesMentioned(declaration.shape(), 'names'),
          infers: namesMentioned(declaration.shape(), 'infers'),
        };
        surfaces.set(user, surface);
        if (surface.names.has(name))
          reached.set(
            user,
            carried.map((difference) => ({ ...difference, through: origin })),
          );
        else if (surface.infers.has(name)) reached.set(user, [{ grade: 'inferred', through: origin }]);
      }
      if (name !== origin) found.set(name, [...(found.get(name) ?? []), ...carried]);
    }
  }
  return found;
}

/** What a change does to each export of a file. An outline is undefined where the file is absent. */
export function changedSymbols(
  versions: ViewPair,
  path: string,
  old: Outline | undefined,
  now: Outline | undefined,
  changed: string[],
): SymbolChange[] {
  const { before, after } = versions;
  const touched = now ? touchedBy(changed, now) : new Set(changed);
  const surfaces =
    old && now ? surfaceChanges(versions, path, old, now, changed, touched) : new Map<string, Difference[]>();
  const starred = (view: SourceView, one: Outline | undefined, other: Outline | undefined): string[] =>
    (one?.stars ?? [])
      .filter((specifier) => !other?.stars.includes(specifier))
      .flatMap((specifier) => view.passedNames(path, specifier));
  const names = new Set([
    ...(old?.exports.keys() ?? []),
    ...(now?.exports.keys() ?? []),
    ...starred(before, old, now),
    ...starred(after, now, old),
  ]);
  const symbols = [...names].flatMap((name): SymbolChange[] => {
    const [was, is] = [old?.exports.get(name), now?.exports.get(name)];
    const same = was !== undefined && JSON.stringify({ ...was, hidden: is?.hidden }) === JSON.stringify(is);
    if (same && (was.local === undefined || !touched.has(was.local))) return [];
    const ends = { name, old: before.lookup(path, name), now: after.lookup(path, name) };
    if (!ends.old) return ends.now ? [{ ...ends, change: 'added', differences: [] }] : [];
    if (!ends.now) return [{ ...ends, change: 'removed', differences: [{ grade: 'narrowed' }] }];
    return [
      {
        ...ends,
        change: 'changed',
        differences: same ? (surfaces.get(was.local ?? '') ?? []) : compareFound(ends.old, ends.now),
      },
    ];
  });
  const effects: SymbolChange = { name: TOP_LEVEL, change: 'changed', differences: [], old: undefined, now: undefined };
  return old && touched.has(TOP_LEVEL) ? [...symbols, effects] : symbols;
}

/** Whether what the symbol declares has changed, and not only what it does. */
export const changesContract = (symbol: SymbolChange): boolean =>
  (worstGrade(symbol.differences) ?? 'inferred') !== 'inferred';
