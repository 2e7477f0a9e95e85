import { posix } from 'node:path';
import { type TreeWatch, watchOf } from '../../base/watch.ts';
import { stampOf, statIn } from './files.ts';
import type { Store } from './store.ts';
import { type Sweep, sweep } from './update.ts';

/** Up to this many files, every call checks every stamp. */
export const SMALL = 500;

interface LastSweep {
  mark: number;
  /** The time that it gave the index, and when every file was last looked at. */
  swept: number;
  whole: number;
  /** The stamps of the configs. A generated one may lie in a folder that git ignores, which is not watched. */
  configs: Map<string, string>;
}

const last = new WeakMap<TreeWatch, LastSweep>();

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
  const sources = store.all('layouts').flatMap(([, layout]) => layout.sources);
  const configs = new Map(sources.map((path) => [path, stampOf(statIn(project.root, path))]));
  // A folder's stamp shows a new file.
  const suspects = changed
    ?.flatMap((path) => [path, `${posix.dirname(path)}/`])
    .concat(sources.filter((path) => configs.get(path) !== known?.configs.get(path)));
  const found = sweep(store, suspects);
  last.set(watch, { mark, swept: summary.swept, whole: changed && known ? known.whole : summary.swept, configs });
  return found;
}
