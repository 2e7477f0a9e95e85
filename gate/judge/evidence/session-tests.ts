import type { Change } from '../../base/repo/change.ts';
import { isSource } from '../../base/repo/file-kind.ts';
import type { Project } from '../../base/repo/project.ts';
import type { Weakening } from '../../record/model/evidence.ts';
import type { Session, SessionChange } from '../../record/session/session.ts';
import { netChanges, ownSteps } from '../../record/session/versions.ts';
import { bearsOnTests, compareTests } from './weakened.ts';

type Compared = ReturnType<typeof compareTests>;
const keyOf = ({ path, what }: Weakening): string => `${path}\0${what}`;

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
  const made = new Set(ownSteps(project, own).flatMap((step) => compareTests([step]).weakened.map(keyOf)));
  const isOwn = (found: Weakening): boolean => made.has(keyOf(found));
  return { weakened: remaining.weakened.filter(isOwn), retired: remaining.retired.filter(isOwn) };
}
