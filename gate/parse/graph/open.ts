import { timeLeft } from '../../base/errors/deadline.ts';
import { errorCode, Fault } from '../../base/errors/errors.ts';
import type { Project } from '../../base/repo/project.ts';
import { languageOf } from '../languages/index.ts';
import { type FileListing, isConfig, isVendored, listFiles, stampOf, statIn } from './files.ts';
import { DamagedIndex, Store } from './store.ts';
import { decidesImports, gitMarks, rebuild, reindex } from './update.ts';
import { SMALL, sweepWatched } from './watched-sweep.ts';
import { asWriter, indexInBackground, isBeingWritten } from './writer.ts';

/** The most that a hook call parses itself. More is left to a background build. */
const INLINE = { files: 300, bytes: 1.5 * 2 ** 20 };
/** In a larger repository, how long a sweep stays good, for each file that it has to check. */
const THOROUGH_MS_PER_FILE = 1;
const ROUTINE_MS_PER_FILE = 20;
/** File times come from a coarser clock than `Date.now`. */
const CLOCK_SLACK_MS = 2000;

interface Freshness {
  /** Files that the session has changed, which are always checked. */
  touched: string[];
  /** Files whose content the caller supplies, which need not be read. */
  supplied: string[];
  /** A use that is missed could be a break. */
  thorough: boolean;
}

export interface Opened {
  /** Null when there is no index to ask. */
  store: Store | null;
  /** Why its answers may be incomplete. */
  missing?: string;
}

/** Only the hook has a deadline. A person at the CLI would rather wait than get less. */
const canWait = (): boolean => !Number.isFinite(timeLeft());

function fitsInline({ root }: Project, paths: string[]): boolean {
  if (canWait()) return true;
  // A file over 1 MiB is skimmed and not parsed, which costs next to nothing.
  const cost = (size = 0): number => (size > 2 ** 20 ? size / 100 : size);
  return (
    paths.length <= INLINE.files && paths.reduce((sum, path) => sum + cost(statIn(root, path)?.size), 0) <= INLINE.bytes
  );
}

function later(project: Project, store: Store | null): Opened {
  const state = store ? 'is out of date' : 'is not built yet';
  const next = indexInBackground(project) ? ', and is being built in the background' : '; run `gate index`';
  return { store, missing: `the index ${state}${next}` };
}

function build(project: Project, old: Store | null, known?: FileListing): Opened {
  if (!old && !canWait() && isBeingWritten(project)) return later(project, null);
  const listing = known ?? listFiles(project);
  if (!fitsInline(project, listing.sources)) return later(project, old);
  return asWriter(project, (lock) => {
    const store = rebuild(project, listing);
    if (lock) store.save(lock);
    return { store };
  });
}

/** The session's files that changed since they were indexed, or null if only a sweep can tell what that means. */
function staleAmong(store: Store, paths: string[]): string[] | null {
  const { project, summary } = store;
  const stale = paths.filter((path) => {
    if (!(languageOf(path) || isConfig(path)) || isVendored(path)) return false;
    const stat = statIn(project.root, path);
    if (stat && stat.ctimeMs < summary.swept - CLOCK_SLACK_MS && !summary.skipped.includes(path)) return false;
    return stampOf(stat) !== (store.get('stamps', path) ?? '');
  });
  return stale.some((path) => decidesImports(store, path) || !statIn(project.root, path)) ? null : stale;
}

function refresh(store: Store, { touched, supplied, thorough }: Freshness): Opened {
  const { project, summary } = store;
  const isSupplied = (path: string): boolean => supplied.includes(path);
  const age = Math.abs(Date.now() - summary.swept);
  const { head, staged } = gitMarks(project);
  const due =
    canWait() ||
    summary.files <= SMALL ||
    head !== summary.head ||
    (thorough && (staged !== summary.staged || age > summary.files * THOROUGH_MS_PER_FILE));
  const known = due
    ? null
    : staleAmong(
        store,
        [...new Set([...touched, ...summary.skipped])].filter((path) => !isSupplied(path)),
      );
  const found = known
    ? { stale: known, dropped: [], outdated: undefined, changed: known.length > 0 }
    : sweepWatched(store, ROUTINE_MS_PER_FILE * summary.files);
  if (found.outdated) return build(project, store, found.outdated);
  const stale = found.stale.filter((path) => !isSupplied(path));
  if (!fitsInline(project, stale)) return later(project, store);
  if (!known) summary.skipped = found.stale.filter(isSupplied);
  reindex(store, stale, found.dropped);
  if (found.changed || (!known && summary.files > SMALL)) asWriter(project, (lock) => lock && store.save(lock));
  if (known && age > summary.files * ROUTINE_MS_PER_FILE) indexInBackground(project);
  return { store };
}

/** The index is a convenience: when git or the disk fails it, the call goes on with missing evidence. */
function attempt(open: () => Opened): Opened {
  try {
    return open();
  } catch (error) {
    if (!(error instanceof Fault) && errorCode(error) === undefined) throw error;
    return { store: null, missing: `the index cannot be used (${(error as Error).message})` };
  }
}

/** Answers a question from the index, made as fresh as the call can afford. A damaged one is rebuilt, and asked again. */
export function withIndex<T>(project: Project, freshness: Freshness, ask: (opened: Opened) => T): T {
  const store = Store.open(project);
  try {
    if (store) return ask(attempt(() => refresh(store, freshness)));
  } catch (error) {
    if (!(error instanceof DamagedIndex)) throw error;
    if (!isBeingWritten(project)) store?.forget();
  }
  return ask(attempt(() => build(project, null)));
}
