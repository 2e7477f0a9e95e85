import type { Change } from '../../base/repo/change.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import { checkoutAt, openProject, type Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import { hashOf, sha256 } from '../../base/state/hash.ts';
import { checkBreaks } from '../../judge/evidence/deep.ts';
import { touchedIn } from '../../judge/evidence/gather.ts';
import { impactOf } from '../../judge/evidence/impact.ts';
import type { Break } from '../../parse/graph/break.ts';
import { hasParsers } from '../../parse/languages/index.ts';
import { record } from '../../record/ledger/ledger.ts';
import { candidateId } from '../../record/model/candidate.ts';
import {
  obligationId,
  readObligations,
  type UseObligation,
  updateObligations,
} from '../../record/session/obligation-store.ts';
import type { Session } from '../../record/session/session.ts';

/** What the compiler may take of one Stop, for all obligations together. */
const COMPILER_MS = 10_000;

/** None if the old bytes are no longer stored. */
function changesSince(project: Project, { files }: UseObligation): Change[] {
  const changes = files.map(({ path, before }) => ({
    path,
    before: before === null ? null : readBlob(project.state, before),
    after: entryBytes(absoluteOf(project, path)),
  }));
  if (changes.some(({ before }, index) => !before && files[index]?.before)) return [];
  return changes.filter(({ after }, index) => hashOf(after) !== files[index]?.before);
}

/** An obligation for any symbol covers a file only as the session left it, since a later change is someone else's. */
const isOwed =
  ({ changes }: Session, { root, symbols }: UseObligation) =>
  ({ path, after }: Change): boolean =>
    symbols.length > 0 ||
    changes.find((change) => change.root === root && change.path === path)?.steps.at(-1)?.after === hashOf(after);

/** Finding no break is no outcome: real ones get mended before Stop, so those left to check are mostly false alarms. */
function recordBreak({ state }: Project, session: Session, changes: Change[], broken: string[]): void {
  if (broken.every((user) => changes.some(({ path }) => path === user))) return;
  const id = candidateId(
    changes.map(({ path, before, after }) => ({ path, before: hashOf(before), after: hashOf(after) })),
  );
  record(state, { type: 'outcome', id, source: 'compiler', labels: { dependency_break: true } }, session.id);
}

function confirm(
  project: Project,
  session: Session,
  owed: UseObligation,
  changes: Change[],
  suspected: Break[],
  budgetMs: number,
): Break[] {
  const users = [...new Set(suspected.map(({ path }) => path))];
  const contents = [
    ...changes.map(({ after }) => after),
    ...users.map((path) => entryBytes(absoluteOf(project, path))),
  ];
  const about = sha256(JSON.stringify([suspected, contents.map(hashOf)]));
  if (owed.verdict?.about === about) return owed.verdict.breaks;
  const { breaks, proven, missing } = checkBreaks(project.root, changes, users, suspected, budgetMs);
  recordBreak(project, session, changes, proven);
  // A match by name that the compiler did not get to is put to it again at the next Stop.
  if (missing && breaks.some(({ approximate }) => approximate)) return breaks;
  updateObligations(project, session.id, ({ obligations }) => {
    for (const known of obligations) if (obligationId(known) === obligationId(owed)) known.verdict = { about, breaks };
  });
  return breaks;
}

/** The uses that the session's changes broke and that still do not fit, as the disk stands and the compiler confirms. */
export function stillBroken(here: Project, session: Session): { breaks: Break[]; missing: string[] } {
  const obligations = readObligations(here, session.id);
  const end = Date.now() + COMPILER_MS;
  const missing = new Set<string>();
  const breaks = obligations.flatMap((owed) => {
    // The session, or a subagent of it, may have worked in another worktree, which may have gone since.
    const project = owed.root === here.root ? here : checkoutAt(owed.root) && openProject(owed.root);
    const changes = project ? changesSince(project, owed).filter(isOwed(session, owed)) : [];
    if (!project || changes.length === 0) return [];
    const impacts = hasParsers() ? impactOf(project, changes, touchedIn(session, project.root)) : null;
    if (!impacts || impacts.some(({ fit }) => fit === 'unknown'))
      for (const symbol of owed.symbols) missing.add(symbol);
    const suspected = (impacts ?? [])
      .flatMap((impact) => impact.breaks)
      .filter(({ symbol }) => owed.symbols.length === 0 || owed.symbols.includes(symbol));
    const confirmed = suspected.length > 0 ? confirm(project, session, owed, changes, suspected, end - Date.now()) : [];
    return project === here
      ? confirmed
      : confirmed.map((found) => ({ ...found, path: absoluteOf(project, found.path) }));
  });
  return {
    breaks: [...new Map(breaks.map((found) => [`${found.path}:${found.line}`, found])).values()],
    missing: [...missing],
  };
}
