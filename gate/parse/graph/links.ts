import { remembered } from '../../base/memo.ts';
import type { Files, Language } from '../languages/language.ts';
import { ALL, type Import, type OutlineResult, type Site } from '../languages/outline.ts';

/** An import, as it is stored under each key that its specifier may stand for. */
export interface ImportLink extends Omit<Import, 'specifier'> {
  from: string;
  /** All of those keys, the best first. */
  keys: string[];
  /** Set in the copy that is stored under UNRESOLVED. */
  specifier?: string;
}

/** The key of the imports that looked local and led to no file when they were indexed. */
export const UNRESOLVED = '?';

/** Sites that differ only in their line are stored as one, since reading them is much of what a lookup costs. */
type StoredSite = Site & { also?: number[] };
const FEW_SITES = 4;

function grouped(sites: Site[]): StoredSite[] {
  if (sites.length <= FEW_SITES) return sites;
  const groups = new Map<string, StoredSite>();
  for (const site of sites) {
    const key = JSON.stringify({ ...site, line: 0 });
    const first = groups.get(key);
    if (!first) groups.set(key, { ...site });
    else if (!first.also) first.also = [site.line];
    else first.also.push(site.line);
  }
  return [...groups.values()];
}

/** A link with each of its sites by itself. */
export function ungrouped(link: ImportLink): ImportLink {
  const stored: StoredSite[] = link.sites;
  if (!stored.some(({ also }) => also)) return link;
  const sites: Site[] = [];
  for (const site of stored) {
    sites.push(site);
    for (const line of site.also ?? []) sites.push({ ...site, line });
  }
  return { ...link, sites };
}

/** A tree can be nested too deeply for any walk of it, and that must cost no more than the one file. */
export function unlessTooDeep<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export const readSafely = (language: Language, path: string, text: string, withLines = true): OutlineResult =>
  unlessTooDeep(() => language.read(path, text, withLines)) ?? { unread: 'is nested too deeply' };

/** Each import of a file, with its specifier. A file that cannot be read still counts as a user of every module that it names. */
export function importsIn(
  language: Language,
  files: Files,
  from: string,
  text: string,
  reading: OutlineResult,
): Import[] {
  const { outline, unread = 'is nested too deeply' } = reading;
  return (
    unlessTooDeep(() => outline?.imports(language.hasAutoImports?.(from, files))) ??
    language.skim(text).map((found): Import => ({ ...found, name: ALL, sites: [], unread }))
  );
}

export function linksOf(language: Language, { layout }: Files, from: string, imports: Import[]): ImportLink[] {
  const keysFor = remembered((specifier) => language.keysFor(layout, from, specifier));
  return imports.flatMap(({ specifier, ...rest }) => {
    const keys = keysFor(specifier);
    return keys.length > 0 ? [{ from, keys, ...rest, sites: language.compare ? grouped(rest.sites) : rest.sites }] : [];
  });
}
