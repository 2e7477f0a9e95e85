import { loadBundle } from '../../base/loader/bundles.ts';
import { ignoredAmong } from '../../base/repo/git/files.ts';
import { readObjects } from '../../base/repo/git/objects.ts';
import type { Project } from '../../base/repo/project.ts';
import type { Context } from '../../record/model/context.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import type { ChangedFile } from '../../record/session/changes.ts';
import type { Session } from '../../record/session/session.ts';
import { netChanges, ownSteps } from '../../record/session/versions.ts';
import { isDerived } from '../scope/verify.ts';
import { findingOf } from './findings.ts';
import type { Remark } from './kinds/remark.ts';
import { filesNamed } from './neighbours.ts';

/** An ignored file reaches no reviewer, and a migration that was never committed has run nowhere else. */
function isShared({ root, git }: Project, { kind, path }: Remark, committed: boolean): boolean {
  if (kind === 'secret in source') return !git || !ignoredAmong(root, [path]).has(path);
  return kind !== 'migration edited' || committed || (!!git && readObjects(root, [`HEAD:${path}`])[0] !== null);
}

/** What a reviewer must see in the session's changes to these files, by whatever tool they were made. */
export function reviewSession({ project, policy }: Context, session: Session, files: ChangedFile[]): Finding[] {
  const wanted = new Set(files.map(({ path }) => path).filter((path) => !isDerived(policy.config, path)));
  const own = session.changes.filter(({ root, path }) => root === project.root && wanted.has(path));
  if (own.length === 0) return [];
  // It is a bundle of its own, so that no tool call pays for its size.
  const review = loadBundle<typeof import('./review.ts')>('review')?.reviewChange;
  if (!review) return [finding('changes not checked', 'what the changes do: review.cjs is not beside the hook')];
  const remarks = review(netChanges(project, own), (names) => filesNamed(project, names));
  const remarked = own.filter(({ path }) => remarks.some((found) => found.path === path));
  // Counts differ between one step and the whole.
  const keyOf = ({ kind, path, what }: Remark): string => `${kind} ${path} ${what.replace(/\d+/g, '')}`;
  const made = new Set(ownSteps(project, remarked).flatMap((step) => review([step]).map(keyOf)));
  const isCommitted = ({ path }: Remark): boolean => remarked.some((one) => one.path === path && one.committed);
  return remarks
    .filter((found) => made.has(keyOf(found)) && isShared(project, found, isCommitted(found)))
    .map(findingOf);
}
