import { resolve } from 'node:path';
import type { Change } from '../../base/repo/change.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { isSource } from '../../base/repo/file-kind.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import type { Weakening } from '../../record/model/evidence.ts';
import type { Session, SessionChange } from '../../record/session/session.ts';
import { bearsOnTests, compareTests } from './weakened.ts';

type Compared = ReturnType<typeof compareTests>;
const keyOf = ({ path, what }: Weakening): string => `${path}\0${what}`;

/** From the content with one id to that with another. None if either is no longer stored. */
function between({ state }: Project, path: string, from: string | null, to: string | null): Change[] {
  const [before = null, after = null] = [from, to].map((id) => (id === null ? null : readBlob(state, id)));
  return (from !== null && !before) || (to !== null && !after) ? [] : [{ path, before, after }];
}

/** Each file from how the session found it to how it stands, so that a test which the session wrote was never there to lose. */
function netChanges(project: Project, own: SessionChange[]): Change[] {
  return own.flatMap(({ root, path, steps: [first] }) =>
    (first ? between(project, path, first.before, null) : []).map((change) => ({
      ...change,
      after: entryBytes(resolve(root, path)),
    })),
  );
}

const relevant = ({ root }: Project, session: Session | null): SessionChange[] =>
  session?.changes.filter((change) => change.root === root && (isSource(change.path) || bearsOnTests(change.path))) ??
  [];

/** What a candidate does to the tests, given what the session has done before it. */
export function weakenedByCandidate(project: Project, session: Session | null, changes: Change[]): Weakening[] {
  const fresh = new Set(compareTests(changes).weakened.map(keyOf));
  if (fresh.size === 0) return [];
  const all = new Map(netChanges(project, relevant(project, session)).map((change) => [change.path, change]));
  for (const change of changes) all.set(change.path, { ...change, before: (all.get(change.path) ?? change).before });
  return compareTests([...all.values()]).weakened.filter((found) => fresh.has(keyOf(found)));
}

/** What the session's own edits did to the tests, as far as it still stands. */
export function weakenedBySession(project: Project, session: Session): Compared {
  const own = relevant(project, session);
  if (!own.some(({ path }) => bearsOnTests(path))) return { weakened: [], retired: [] };
  const remaining = compareTests(netChanges(project, own));
  if (remaining.weakened.length + remaining.retired.length === 0) return remaining;
  // Someone else may have edited the same files, between the session's steps or after them.
  const steps = own.flatMap(({ path, steps: runs }) =>
    runs.flatMap(({ before, after }) => between(project, path, before, after)),
  );
  const made = new Set(steps.flatMap((step) => compareTests([step]).weakened.map(keyOf)));
  const isOwn = (found: Weakening): boolean => made.has(keyOf(found));
  return { weakened: remaining.weakened.filter(isOwn), retired: remaining.retired.filter(isOwn) };
}
