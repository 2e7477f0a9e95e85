import { posix } from 'node:path';
import type { Change } from '../../base/repo/change.ts';
import { loosenedCrates } from './kinds/crate-lints.ts';
import { editedMigrations } from './kinds/migrations.ts';
import { changedPackages, packagesIn } from './kinds/packages.ts';
import { placeholders } from './kinds/placeholders.ts';
import type { Remark, Reviewer } from './kinds/remark.ts';
import { loosenedSettings } from './kinds/settings.ts';
import { suppressedFiles } from './kinds/suppressions.ts';
import { loosenedTasks } from './kinds/tasks.ts';
import { writtenTokens } from './kinds/tokens.ts';
import { textsOf } from './read/changed-text.ts';

/** In the order of the report, the gravest first. A new kind is one file and one entry here. */
const REVIEWERS: Reviewer[] = [
  writtenTokens,
  placeholders,
  loosenedTasks,
  loosenedSettings,
  suppressedFiles,
  loosenedCrates,
  editedMigrations,
  changedPackages,
];

/**
 * What a reviewer must see in a change. `filesNamed` gives the repository's files with these names. It is asked only when a
 * package looks new, since another part of the repository may have it already.
 */
export function reviewChange(changes: Change[], filesNamed?: (names: string[]) => Change[]): Remark[] {
  const files = textsOf(changes);
  const remarks = REVIEWERS.flatMap((review) => review(files));
  const manifests = new Set(remarks.flatMap(({ kind, path }) => (kind === 'new package' ? posix.basename(path) : [])));
  const others = (manifests.size > 0 ? (filesNamed?.([...manifests]) ?? []) : []).filter(
    ({ path }) => !changes.some((change) => change.path === path),
  );
  const known = packagesIn(textsOf(others));
  const fresh = remarks.filter(({ kind, what }) => kind !== 'new package' || !known.has(what.split(' ')[0] ?? ''));
  return [...new Map(fresh.map((found) => [JSON.stringify(found), found])).values()];
}
