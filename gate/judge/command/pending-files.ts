import { inside, realEntry } from '../../base/repo/paths.ts';
import { statOf } from '../../base/state/disk.ts';
import type { PendingFile } from '../../parse/shell/core/effect.ts';
import type { Cargo } from './leaks.ts';

/** The changes that a command line makes before its effect number `at`, by real path. */
export const pendingBefore = (pending: PendingFile[], at = Number.POSITIVE_INFINITY): PendingFile[] =>
  pending.filter((change) => change.at < at).map((change) => ({ ...change, path: realEntry(change.path) }));

/** A file as it will be after these changes. Null if it will not be there. */
export function cargoOf(path: string, file: string, pending: PendingFile[]): Cargo | null {
  const changes = pending.filter((change) =>
    change.fate === 'deleted' ? inside(change.path, file) !== null : change.path === file,
  );
  const last = changes.at(-1);
  const stat = statOf(file);
  if (last?.fate === 'deleted' || stat?.isDirectory() || (!last && !stat)) return null;
  const kept = stat !== null && changes.every(({ fate }) => fate === 'kept');
  const text = last?.text;
  return { path, size: (kept ? stat.size : 0) + (text?.length ?? 0), file: kept ? file : undefined, text };
}
