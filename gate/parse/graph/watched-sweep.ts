import { posix } from 'node:path';
import { type TreeWatch, watchOf } from '../../base/watch.ts';
import type { Store } from './store.ts';
import { type Sweep, sweep } from './update.ts';

/** Up to this many files, every call checks every stamp. */
export const SMALL = 500;

/** The last sweep: its mark, the time that it gave the index, and when every file was last looked at. */
const last = new WeakMap<TreeWatch, { mark: number; swept: number; whole: number }>();

/** A folder's stamp shows a new file. A generated config may lie in a folder that git ignores, which is not watched. */
const suspectsAmong = (store: Store, changed: string[]): string[] => [
  ...changed.flatMap((path) => [path, `${posix.dirname(path)}/`]),
  ...store.all('layouts').flatMap(([, { sources }]) => sources),
];

/** Sweeps only where a watch has heard of a change. Since a watch can miss a write, every file is looked at once in `trustMs`. */
export function sweepWatched(store: Store, trustMs: number): Sweep {
  const { project, summary } = store;
  const watch = summary.files > SMALL ? watchOf(project.root) : undefined;
  if (!watch) return sweep(store);
  const known = last.get(watch);
  // An index that is older than the last sweep was not saved with what that found.
  const trusted = known && summary.swept >= known.swept && Math.abs(Date.now() - known.whole) < trustMs;
  const changed = trusted ? watch.changedSince(known.mark) : null;
  const mark = watch.mark();
  const found = sweep(store, changed ? suspectsAmong(store, changed) : undefined);
  last.set(watch, { mark, swept: summary.swept, whole: changed && known ? known.whole : summary.swept });
  return found;
}
