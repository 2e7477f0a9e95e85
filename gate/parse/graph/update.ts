import { join } from 'node:path';
import { timeLeft } from '../../base/errors/deadline.ts';
import { Fault } from '../../base/errors/errors.ts';
import { readHead } from '../../base/repo/head.ts';
import type { Project } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { LANGUAGES, type LanguageEntry, languageOf } from '../languages/index.ts';
import type { Files, Language, Layout } from '../languages/language.ts';
import { ALL, TOP_LEVEL } from '../languages/outline.ts';
import { bucketOf, slotOf, spreadHubs } from './buckets.ts';
import { type FileListing, isConfig, listFiles, stampOf, statIn, textIn } from './files.ts';
import { type ImportLink, importsIn, linksOf, readSafely, UNRESOLVED } from './links.ts';
import { DamagedIndex, type IndexSummary, Store } from './store.ts';
import { unresolvedLinks } from './unresolved.ts';
import { worktreeAt } from './worktree.ts';

export type IndexProgress = (done: number, total: number) => void;

function load(entry: LanguageEntry): Language {
  const language = entry.load();
  if (!language) throw new Fault(`the ${entry.name} parser is not installed beside gate`, 'Run `gate install`.');
  return language;
}

export function layoutIn(store: Store, { name }: LanguageEntry): Layout {
  const layout = store.get('layouts', name);
  if (!layout) throw new DamagedIndex(name);
  return layout;
}

/** Some sources are configuration too: setup.py, and a file that declares auto-imports. */
export const decidesImports = (store: Store, path: string): boolean =>
  isConfig(path) || (path.endsWith('.d.ts') && store.all('layouts').some(([, { sources }]) => sources.includes(path)));

/** Where git stands. If either has moved, files may have changed that no call of the session touched. */
export function gitMarks(project: Project): Pick<IndexSummary, 'head' | 'staged'> {
  return { head: readHead(project).commit, staged: project.git && stampOf(statOf(join(project.git.gitDir, 'index'))) };
}

/** Reads these files again, and replaces their links. */
export function reindex(store: Store, paths: string[], dropped: string[] = [], onProgress?: IndexProgress): void {
  const { root } = store.project;
  const replaced = new Set([...paths, ...dropped]);
  const buckets = new Map<string, ImportLink[]>();
  const bucket = (key: string): ImportLink[] => {
    const links = buckets.get(key) ?? (store.get('links', key) ?? []).filter(({ from }) => !replaced.has(from));
    buckets.set(key, links);
    return links;
  };
  const [worktree, found] = [worktreeAt(root, new Map()), new Map<string, boolean>()];
  function linksIn(language: Language, files: Files, path: string, text: string): ImportLink[] {
    const imports = importsIn(language, files, path, text, readSafely(language, path, text));
    const unresolved = unresolvedLinks(language, files, path, imports, found);
    store.summary.unresolved ||= unresolved.length > 0;
    return [...linksOf(language, files, path, imports), ...unresolved];
  }
  for (const [done, path] of [...paths, ...dropped].entries()) {
    timeLeft();
    const entry = languageOf(path);
    const stat = done < paths.length ? statIn(root, path) : null;
    const text = stat && textIn(root, path, stat);
    const old = store.get('keys', path);
    for (const slot of old ?? []) bucket(bucketOf(store, slot));
    const language = entry && text !== null ? load(entry) : null;
    const links =
      entry && language && text
        ? linksIn(language, { layout: () => layoutIn(store, entry), ...worktree }, path, text)
        : [];
    const slots = new Set<string>();
    for (const link of links) {
      for (const slot of link.keys.map((key) => slotOf(key, link.name))) {
        slots.add(slot);
        bucket(bucketOf(store, slot)).push(link);
      }
    }
    const keys = stat ? [...slots] : undefined;
    if (keys?.join() !== old?.join()) store.set('keys', path, keys);
    store.set('stamps', path, stat ? stampOf(stat) : undefined);
    store.summary.files += Number(keys !== undefined) - Number(old !== undefined);
    onProgress?.(done + 1, replaced.size);
  }
  for (const [key, links] of buckets) {
    const old = store.get('links', key);
    // Most edits leave most of a file's imports as they were, and a shard that is not written costs nothing.
    const own = (among: ImportLink[]): string => JSON.stringify(among.filter(({ from }) => replaced.has(from)));
    if (!old || own(old) !== own(links)) store.set('links', key, links.length > 0 ? links : undefined);
  }
}

/** Returns whether any import may now mean something else. */
function readLayouts(store: Store, configs: string[]): boolean {
  const { root } = store.project;
  store.summary.problems = [];
  const differing = LANGUAGES.filter((entry) => {
    const own = configs.filter((path) => entry.configs.test(path) && statIn(root, path));
    const layout = load(entry).layout(own, (path) => textIn(root, path));
    const old = store.get('layouts', entry.name);
    for (const path of old?.sources ?? []) if (!store.get('keys', path)) store.set('stamps', path, undefined);
    for (const path of layout.sources) store.set('stamps', path, stampOf(statIn(root, path)));
    store.set('layouts', entry.name, layout);
    store.summary.problems.push(...layout.problems);
    return JSON.stringify(old?.settings) !== JSON.stringify(layout.settings);
  });
  return differing.length > 0;
}

function countFanIn(store: Store): IndexSummary['fanIn'] {
  const symbols = new Map<number, number>();
  for (const [key, links] of store.all('links')) {
    const users = new Map<string, number>();
    for (const { name, keys } of links)
      if (keys[0] === key && key !== UNRESOLVED && name !== ALL && name !== TOP_LEVEL)
        users.set(name, (users.get(name) ?? 0) + 1);
    for (const count of users.values()) symbols.set(count, (symbols.get(count) ?? 0) + 1);
  }
  return [...symbols];
}

export function rebuild(
  project: Project,
  { sources, configs, folders }: FileListing,
  onProgress?: IndexProgress,
): Store {
  const store = Store.create(project, sources.length);
  Object.assign(store.summary, gitMarks(project), { swept: Date.now() });
  for (const folder of folders) store.set('stamps', folder, stampOf(statIn(project.root, folder)));
  readLayouts(store, configs);
  reindex(store, sources, [], onProgress);
  store.summary.fanIn = countFanIn(store);
  spreadHubs(store);
  return store;
}

export interface Sweep {
  /** Source files to read again, and those that are gone or ignored now. */
  stale: string[];
  dropped: string[];
  /** Set when the index must be built afresh. */
  outdated?: FileListing;
  changed: boolean;
}

/**
 * Compares every stamp with the disk, or only those of `suspects`. git is asked for the list of files only if a folder or a
 * configuration changed.
 */
export function sweep(store: Store, suspects?: string[]): Sweep {
  const { project, summary } = store;
  const marks = { ...gitMarks(project), swept: Date.now() };
  // A new file that the last sweep skipped has no stamp yet, and its folder no longer looks changed.
  const stampsOf = (known: [string, string][]): Map<string, string> =>
    new Map([...summary.skipped.map((path): [string, string] => [path, '']), ...known]);
  const moved: [string, string][] = [];
  const checked = stampsOf(suspects ? store.some('stamps', [...suspects, ...summary.skipped]) : store.all('stamps'));
  for (const [path, stamp] of checked) {
    const now = stampOf(statIn(project.root, path));
    if (now !== stamp) moved.push([path, now]);
  }
  const result: Sweep = {
    stale: moved.map(([path]) => path).filter(languageOf),
    dropped: [],
    changed: moved.length > 0,
  };
  const restaged = marks.staged !== summary.staged || marks.head !== summary.head;
  Object.assign(summary, marks);
  result.changed ||= restaged;
  const isRead = (path: string): boolean => decidesImports(store, path);
  if (result.stale.length === moved.length && !result.stale.some(isRead)) return result;

  const listing = listFiles(project);
  const stamps = suspects ? stampsOf(store.all('stamps')) : checked;
  // git still lists a tracked file after it is deleted.
  const gone = new Set(moved.filter(([, now]) => now === '').map(([path]) => path));
  const listed = new Set([...listing.sources, ...listing.folders].filter((path) => !gone.has(path)));
  for (const [path, now] of moved)
    if (path.endsWith('/')) store.set('stamps', path, listed.has(path) ? now : undefined);
  for (const folder of listing.folders)
    if (!stamps.has(folder)) store.set('stamps', folder, stampOf(statIn(project.root, folder)));
  const reconfigured =
    moved.some(([path]) => !path.endsWith('/') && (isRead(path) || !languageOf(path))) ||
    listing.configs.some((path) => !stamps.has(path));
  const outgrown = listing.sources.length > 4 * summary.sized + 100;
  return {
    stale: [
      ...result.stale.filter((path) => listed.has(path)),
      ...listing.sources.filter((path) => !stamps.has(path) && statIn(project.root, path)),
    ],
    dropped: [...stamps.keys()].filter(
      (path) => languageOf(path) && !listed.has(path) && (!isRead(path) || store.get('keys', path)),
    ),
    outdated: outgrown || (reconfigured && readLayouts(store, listing.configs)) ? listing : undefined,
    changed: true,
  };
}
