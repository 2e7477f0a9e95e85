import type { Change } from '../../base/repo/change.ts';
import { editedMigrations } from './kinds/migrations.ts';
import { changedPackages } from './kinds/packages.ts';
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
  editedMigrations,
  changedPackages,
];

/** What a reviewer must see in a change. It reads nothing but what it is given. */
export function reviewChange(changes: Change[]): Remark[] {
  const files = textsOf(changes);
  const remarks = REVIEWERS.flatMap((review) => review(files));
  return [...new Map(remarks.map((found) => [JSON.stringify(found), found])).values()];
}
