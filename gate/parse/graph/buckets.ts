import { ALL } from '../languages/outline.ts';
import type { ImportLink } from './links.ts';
import { hash, type Store } from './store.ts';

// A module's links lie in one bucket. Those of a hub, such as a barrel that everything imports, are spread over slots by
// the imported name, so that looking up one name does not read them all.

const HUB_LINKS = 150;
const SLOTS = 64;

/** Where a link would lie if its module were a hub. */
export const slotOf = (key: string, name: string): string => (name === ALL ? key : `${key}\0${hash(name) % SLOTS}`);

export function bucketOf({ summary }: Store, slot: string): string {
  const key = slot.includes('\0') ? slot.slice(0, slot.indexOf('\0')) : slot;
  return summary.hubs[`/${key}`] ? slot : key;
}

/** The links stored under a key: at least those that import these names, or the module as a whole. */
export function linksTo(store: Store, key: string, names: string[]): ImportLink[] {
  const slots = names.includes(ALL)
    ? Array.from({ length: SLOTS }, (_, at) => `${key}\0${at}`)
    : names.map((name) => slotOf(key, name));
  return [...new Set([key, ...slots.map((slot) => bucketOf(store, slot))])].flatMap(
    (bucket) => store.get('links', bucket) ?? [],
  );
}

/** For an index that has just been built, and has no hubs yet. */
export function spreadHubs(store: Store): void {
  for (const [key, links] of store.all('links').filter(([, found]) => found.length > HUB_LINKS)) {
    store.summary.hubs[`/${key}`] = true;
    const slots = new Map<string, ImportLink[]>([[key, []]]);
    for (const link of links)
      slots.get(slotOf(key, link.name))?.push(link) ?? slots.set(slotOf(key, link.name), [link]);
    for (const [slot, own] of slots) store.set('links', slot, own);
  }
}
