import { isAbsolute } from 'node:path';
import { lazy } from '../../base/memo.ts';
import { blobName, dirtyPaths, formOf, hasContent, largeId, withoutTime } from '../../base/repo/content-id.ts';
import { mergeTexts } from '../../base/repo/git/merge.ts';
import { readObjects } from '../../base/repo/git/objects.ts';
import { readHead } from '../../base/repo/head.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { blobPath } from '../../base/state/blobs.ts';
import { statOf } from '../../base/state/disk.ts';
import { hashOf } from '../../base/state/hash.ts';
import type { Checkpoint, SavedStep } from '../../record/checkpoint/checkpoint-log.ts';
import { holdersAmong, lookerIn } from '../../record/checkpoint/contents.ts';
import { type FileHistory, fileHistories, type Stretch } from '../../record/checkpoint/file-history.ts';
import { isOwn } from '../../record/checkpoint/turns.ts';
import { isSameVersion, type Missing, Versions } from '../../record/checkpoint/versions.ts';
import type { NewContent } from '../apply/new-content.ts';
import { isSelected } from './selection.ts';

/** A file that a rewind puts back. Null content removes it. */
export interface Restore {
  path: string;
  content: NewContent | null;
  mode: number;
  /** Only by inference was it the session that changed it. */
  inferred: boolean;
  /** Later changes by anyone are kept in it. */
  merged?: boolean;
  /** It is removed because it goes back to this name. */
  returnsTo?: string;
  /** Its name in the turn that is taken back, if a later turn has moved it. */
  formerly?: string;
}

export interface RewindPlan {
  restore: Restore[];
  /** Files that the rewind should put back and does not. */
  left: { path: string; why: string }[];
  /** Files that changed during a call without being the session's. They are rewound only when named. */
  unattributed: string[];
}

export interface FileSelection {
  /** Patterns. Empty means every file. */
  paths: string[];
  /** Put named files back whoever has changed them since. */
  force: boolean;
}

const CLASH = 'a later change conflicts with taking this one back';
const MISSING: Record<Missing, string> = {
  pruned: 'its saved copy has been pruned',
  unsaved: 'it was past the caps, and was not saved',
};

function isAt(project: Project, path: string, id: string | null, mode: number): boolean {
  const stat = lookerIn(project.root)(path);
  return stat ? stat.mode === mode && hasContent(absoluteOf(project, path), id) : id === null;
}

/** The files that the checkpoints' calls changed, and with `force` those that a starting checkpoint knows too. */
function historiesOf(project: Project, checkpoints: Checkpoint[], { paths, force }: FileSelection): FileHistory[] {
  const known = (force ? (checkpoints[0]?.files ?? []) : []).map(
    ([path, id, mode]): SavedStep => ({ path, before: id, after: id, modes: [mode, mode], owner: 'session' }),
  );
  const calls = [known, ...checkpoints.map(({ steps }) => (paths.length > 0 ? steps : steps.filter(isOwn)))];
  const look = lookerIn(project.root);
  return fileHistories(calls, (path) => force || look(path) !== null).filter((history) => isSelected(paths, history));
}

/** Makes the test of whether a file holds nobody's work but that of its one stretch. */
function untouchedTest(
  project: Project,
  head: string | null | undefined,
  changedLater: Set<string>,
): (path: string, only: Stretch) => boolean {
  const dirty = lazy(() => new Set(dirtyPaths(project)));
  const isPristine = (path: string): boolean =>
    Boolean(head) &&
    !isAbsolute(path) &&
    !changedLater.has(path) &&
    readHead(project).commit === head &&
    !dirty().has(path) &&
    readObjects(project.root, [`${head}:${path}`])[0] !== null;
  return (path, { steps, ignored }) =>
    steps.findLast(
      ({ after, modes }, index) =>
        (after !== null || index === steps.length - 1) && isAt(project, path, after, modes[1]),
    ) !== undefined ||
    // A switch back to the first branch removes the tracked file that had taken an ignored one's place.
    (ignored === true && isAt(project, path, null, 0)) ||
    isPristine(path);
}

const isInferred = ({ stretches }: FileHistory): boolean =>
  stretches.every(({ steps }) => steps.every(({ inferred }) => inferred));

/** What takes a history out of a file that has moved or that others have changed too, or else why that cannot be done. */
function mergeBack(versions: Versions, history: FileHistory, changedLater: Set<string>): Restore[] | string {
  const { path, origin, stretches } = history;
  const now = versions.onDisk(path);
  if (typeof now === 'string') return 'it has changed since, and is too large to merge';
  // Git may have stashed or cleaned away a moved file, which then gets its old name back all the same.
  const from = origin !== path && now.bytes === null && !changedLater.has(path) ? versions.atEnd(history) : now;
  const result = typeof from === 'string' ? from : versions.takeBack(from, history, mergeTexts);
  if (typeof result === 'string') return MISSING[result];
  const wasThere = stretches.at(-1)?.after !== null && stretches[0]?.before !== null;
  if (from === now && now.bytes === null && wasThere && (result.clash || origin !== path))
    return 'it has been moved or deleted since';
  if (result.clash) return CLASH;
  const first = stretches[0];
  const common = { inferred: isInferred(history), merged: hashOf(result.bytes) !== first?.before };
  const restored = { ...common, path: origin, content: result.bytes, mode: result.mode };
  if (origin === path) return isSameVersion(now, result) ? [] : [restored];
  const removed = { ...common, path, content: null, mode: 0, returnsTo: origin };
  return [...(result.bytes ? [restored] : []), ...(now.bytes ? [removed] : [])];
}

/** The present name of each file that these calls have moved, by its name before them. */
function movesBy(project: Project, calls: Checkpoint[]): Map<string, string> {
  const look = lookerIn(project.root);
  const exists = (path: string): boolean => look(path) !== null;
  const steps = calls.map((call) => (call.worktree === project.worktree ? call.steps : []));
  const moved = fileHistories(steps, exists).filter(({ origin, path }) => origin !== path && exists(path));
  return new Map(moved.map(({ origin, path }) => [origin, path]));
}

/** An edit is taken out under the file's new name. Making or moving the file conflicts with a later move, as in `git revert`. */
function mergeBackAs(versions: Versions, history: FileHistory, name: string): Restore[] | string {
  const { path, origin, stretches } = history;
  if (origin !== path || stretches[0]?.before === null)
    return `a later turn moved it to ${name}, so take that back first`;
  const merged = mergeBack(versions, { path: name, origin: name, stretches }, new Set());
  return typeof merged === 'string' ? merged : merged.map((file) => ({ ...file, formerly: path }));
}

/** A large file's saved copy, if it is whole. */
function largeCopy({ state }: Project, id: string): NewContent | Missing {
  const file = blobPath(state, blobName(id));
  const stat = statOf(file);
  return stat && withoutTime(largeId(file, stat)) === withoutTime(id) ? { id, file } : 'unsaved';
}

/** The files that changed during these calls without being the session's, and are still changed. */
function unattributedIn(project: Project, checkpoints: Checkpoint[]): string[] {
  const steps = checkpoints.flatMap((checkpoint) => checkpoint.steps);
  const own = new Set(steps.filter(isOwn).map(({ path }) => path));
  const firsts = new Map(
    steps.toReversed().flatMap((step) => (own.has(step.path) ? [] : [[step.path, step] as const])),
  );
  return [...firsts].flatMap(([path, { before, modes }]) => (isAt(project, path, before, modes[0]) ? [] : path)).sort();
}

/** What it takes to undo these checkpoints' steps, and keep those of the `later` ones. It changes nothing. */
export function planRewind(
  project: Project,
  checkpoints: Checkpoint[],
  later: Checkpoint[],
  selection: FileSelection,
): RewindPlan {
  const changedLater = new Set(later.flatMap(({ steps }) => steps.map(({ path }) => path)));
  const unattributed = selection.paths.length > 0 ? [] : unattributedIn(project, checkpoints);
  const plan: RewindPlan = { restore: [], left: [], unattributed };
  const histories = historiesOf(project, checkpoints, selection);
  const versions = new Versions(project, histories);
  const isUntouched = untouchedTest(project, checkpoints[0]?.head, changedLater);
  const movedLater = movesBy(project, selection.force ? [] : later);
  const holders = lazy(() =>
    holdersAmong(
      project,
      whole.map(({ path }) => path),
    ),
  );
  /** The files that go back to exactly what they were. */
  const whole: (Stretch & { history: FileHistory })[] = [];
  function add(path: string, merged: Restore[] | string): void {
    if (typeof merged === 'string') plan.left.push({ path, why: merged });
    else plan.restore.push(...merged);
  }
  for (const history of histories) {
    const { path, origin } = history;
    const [first, second] = history.stretches;
    if (!first) continue;
    const stayed = origin === path;
    const changesNothing = first.before === first.after && first.modes[0] === first.modes[1];
    if (stayed && !second && changesNothing && !selection.force) continue;
    const name = history.stretches.at(-1)?.after === null ? undefined : movedLater.get(path);
    if (name) add(path, mergeBackAs(versions, history, name));
    else if (stayed && isAt(project, path, first.before, first.modes[0])) continue;
    else if (selection.force || (stayed && !second && isUntouched(path, first)))
      whole.push({ ...first, path, history });
    else add(path, mergeBack(versions, history, changedLater));
  }

  for (const first of whole) {
    const { path, before: id, modes, history } = first;
    const holder = id !== null && formOf(id) !== 'hash' ? holders().get(id) : undefined;
    const content =
      id && holder
        ? { id, file: absoluteOf(project, holder), moves: true }
        : id && formOf(id) === 'large'
          ? largeCopy(project, id)
          : versions.stored(id);
    if (typeof content !== 'string')
      plan.restore.push({ path, content, mode: modes[0], inferred: isInferred(history) });
    else plan.left.push({ path, why: MISSING[content] });
  }
  plan.restore.sort((a, b) => (a.path < b.path ? -1 : 1));
  return plan;
}

/** The plan without the files for which `why` gives a reason. A file that cannot get its old name back keeps its new one. */
export function leaving(plan: RewindPlan, why: (file: Restore) => string | false | undefined): RewindPlan {
  const reasons = new Map(plan.restore.map((file) => [file.path, why(file)]));
  for (const { path, returnsTo } of plan.restore)
    if (returnsTo && reasons.get(returnsTo)) reasons.set(path, `it cannot go back to ${returnsTo}`);
  return {
    ...plan,
    restore: plan.restore.filter(({ path }) => !reasons.get(path)),
    left: [...plan.left, ...[...reasons].flatMap(([path, reason]) => (reason ? { path, why: reason } : []))],
  };
}
