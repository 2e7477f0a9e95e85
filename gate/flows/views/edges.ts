import { grouped } from '../../base/grouped.ts';
import type { ImportLink } from '../../parse/graph/links.ts';
import type { Store } from '../../parse/graph/store.ts';
import type { SourceView } from '../../parse/graph/view.ts';
import { ALL, TOP_LEVEL } from '../../parse/languages/outline.ts';

/** One file's use of a symbol, which is named where it is declared and not where it was imported from. */
export interface Edge {
  from: string;
  /** The exports of `from` whose code depends on it. */
  via: string[];
  to: string;
  /** ALL for a use of the module as a whole. */
  symbol: string;
  /** Tests inside `from` make the use. */
  test?: boolean;
}

/** How many files these uses are in. */
export const fanIn = (edges: Edge[]): number => new Set(edges.map(({ from }) => from)).size;

type Place = Pick<Edge, 'to' | 'symbol'>;

/** Every use in the index. `view` settles which of several files declares a name; without a worktree the index must do. */
export function edgesIn(store: Store, files: string[], view: SourceView): Edge[] {
  const indexed = new Set(files);
  const owners = grouped(files, (path) => view.keysOf(path));
  function targetsOf(link: ImportLink): string[] {
    const onDisk = view.resolve(link).filter((path) => indexed.has(path));
    const known = link.keys.filter((key) => owners.has(key)).slice(0, link.loose ? undefined : 1);
    return onDisk.length > 0 || view.text(link.from) !== null ? onDisk : known.flatMap((key) => owners.get(key) ?? []);
  }
  // A link is stored once under each key that it may stand for.
  const links = store
    .all('links')
    .flatMap(([slot, found]) => found.filter(({ keys }) => keys[0] === slot.split('\0')[0]));
  const linksFrom = grouped(links, ({ from }) => [from]);
  const passedOn = grouped(links, ({ from, as = [] }) => as.map((name) => `${from}\0${name}`));

  const declares = (path: string, name: string): boolean =>
    linksFrom.get(path)?.some(({ feeds }) => feeds?.includes(name)) ||
    (view.text(path)?.includes(name) === true && view.reading(path)?.outline?.exports.has(name) === true);

  function search(paths: string[], symbol: string, seen: Set<string>, sure: boolean): Place | undefined {
    for (const to of paths.filter((path) => !seen.has(`${path}\0${symbol}`))) {
      seen.add(`${to}\0${symbol}`);
      const [named] = passedOn.get(`${to}\0${symbol}`) ?? [];
      if (named) return placeOf(named, seen);
      const stars = passedOn.get(`${to}\0${ALL}`) ?? [];
      if ((sure && paths.length === 1 && stars.length === 0) || declares(to, symbol)) return { to, symbol };
      const found = search(stars.flatMap(targetsOf), symbol, seen, false);
      if (found) return found;
    }
    return undefined;
  }

  const places = new Map<string, Place | undefined>();
  function placeOf(link: ImportLink, seen = new Set<string>()): Place | undefined {
    const targets = targetsOf(link);
    const symbol = link.name === TOP_LEVEL ? ALL : link.name;
    const key = [link.loose, symbol, ...targets].join('\0');
    if (!places.has(key)) {
      // A loose import may find its name in none of its files.
      const first = link.loose || targets[0] === undefined ? undefined : { to: targets[0], symbol };
      places.set(key, (symbol !== ALL && search(targets, symbol, seen, !link.loose)) || first);
    }
    return places.get(key);
  }

  return links.flatMap((link) => {
    // What a file only passes on is put down to the files that use it.
    const place = link.as && link.sites.length === 0 ? undefined : placeOf(link);
    return place && place.to !== link.from
      ? [{ from: link.from, via: link.feeds ?? [], test: link.test && !link.feeds?.length, ...place }]
      : [];
  });
}
