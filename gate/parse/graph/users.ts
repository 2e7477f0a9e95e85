import { ALL, type Outline, type Site } from '../languages/outline.ts';
import { importersOf } from './importers.ts';
import type { ImportLink } from './links.ts';
import { isDefault, type SourceView } from './view.ts';

/** How a symbol is known in one module: as `name`, or as `name.member` when it is reached through a namespace. */
export interface ImportRoute {
  name: string;
  member?: string;
  /** The file that the namespace stands for. */
  within?: string;
  symbol: string;
}

export interface Use extends ImportRoute {
  link: ImportLink;
  sites: Site[];
}

export interface Users {
  /** `symbol` is ALL for a file that takes the module whole, or that could not be read. */
  uses: Use[];
  /** The file itself and each one that passes its symbols on, with the names that they have there. */
  outlets: { path: string; route: ImportRoute }[];
}

function useOf(link: ImportLink, route: ImportRoute): Use | undefined {
  if (route.member === undefined) return { link, sites: link.sites, ...route };
  const sites = link.sites
    .filter(({ member }) => member === route.member)
    .map((site) => ({ ...site, member: site.inner, inner: undefined }));
  return sites.length > 0 ? { ...route, link, sites } : undefined;
}

/** What a file's symbols are called in one that passes the whole module on: by a star, or as a namespace. */
function passedWhole(path: string, routes: ImportRoute[], as: string): ImportRoute[] {
  if (as === ALL) return routes.filter(({ name }) => !isDefault(path, name));
  return routes.flatMap(({ name, member, symbol }) => (member ? [] : { name: as, member: name, within: path, symbol }));
}

interface Search {
  /** The view in which a file that is gone still exists. */
  former?: SourceView;
  bundled?: boolean;
  /** Whether to follow the imports that pass a name on only by implication. */
  implied?: boolean;
  extended?: Outline['extended'];
}

/** The uses of a file's exports, through any re-exports. The name ALL matches every import of the file itself. */
export function usersOf(
  view: SourceView,
  origin: string,
  names: string[],
  { former = view, bundled, implied, extended = [] }: Search = {},
): Users {
  const users: Users = { uses: [], outlets: [] };
  const seen = new Set<string>();
  const start = names.flatMap((name): ImportRoute[] => [
    { name, symbol: name },
    ...(bundled ? [{ name: 'default', member: name, symbol: name }] : []),
  ]);
  const queue: [string, ImportRoute[]][] = [[origin, start]];
  for (const added of extended.filter(({ local }) => names.includes(local))) {
    const home = former.follow(origin, added);
    if (typeof home === 'object') queue.push([home.path, [{ name: added.name, symbol: added.local }]]);
  }
  for (const [path, given] of queue) {
    const byName = new Map<string, ImportRoute[]>();
    for (const route of given) {
      const key = `${path}\0${route.name}\0${route.member}`;
      if (seen.has(key)) continue;
      seen.add(key);
      byName.set(route.name, [...(byName.get(route.name) ?? []), route]);
      users.outlets.push({ path, route });
    }
    if (byName.size === 0) continue;
    const named = [...byName.values()].flat().filter(({ name }) => name !== ALL);
    const onward = new Map<string, ImportRoute[]>();
    const pass = (from: string, routes: ImportRoute[]): unknown =>
      onward.set(from, (onward.get(from) ?? []).concat(routes));
    const takesAny = ({ loose, name }: ImportLink): boolean =>
      byName.has(ALL) &&
      (!loose || (former.reading(path)?.outline?.exports.has(name) ?? !!former.text(path)?.includes(name)));
    for (const link of importersOf(view, path, [...byName.keys()], former)) {
      const passed = link.implied && !implied ? undefined : link.as;
      if (link.name === ALL) {
        for (const as of passed ?? []) {
          pass(link.from, passedWhole(path, named, as));
        }
        if (link.sites.length > 0 || !link.as || byName.has(ALL))
          users.uses.push({ name: ALL, symbol: ALL, link, sites: link.sites });
        continue;
      }
      for (const route of byName.get(link.name) ?? (takesAny(link) ? [{ name: link.name, symbol: link.name }] : [])) {
        const use = useOf(link, route);
        if (use) users.uses.push(use);
        for (const name of passed ?? []) pass(link.from, [{ ...route, name }]);
      }
    }
    queue.push(...onward);
  }
  return users;
}
