import { isAbsolute, resolve } from 'node:path';
import { lazy } from '../../base/memo.ts';
import {
  blobName,
  dirtyPaths,
  formOf,
  hasContent,
  LARGE_BYTES,
  largeId,
  withoutTime,
} from '../../base/repo/content-id.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { readCommitted, readObjects } from '../../base/repo/git/objects.ts';
import { readHead } from '../../base/repo/head.ts';
import { inside } from '../../base/repo/paths.ts';
import { findPattern } from '../../base/repo/patterns.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import { checkoutAt, type Project } from '../../base/repo/project.ts';
import { blobPath, readBlob } from '../../base/state/blobs.ts';
import { statOf } from '../../base/state/disk.ts';
import { hashOf } from '../../base/state/hash.ts';
import type { Checkpoint, SavedStep } from '../../record/checkpoint/checkpoint-log.ts';
import { holdersAmong, lookerIn } from '../../record/checkpoint/contents.ts';
import type { NewContent } from '../apply/new-content.ts';

/** A file that a rewind puts back. Null content removes it. */
export interface Restore {
  path: string;
  content: NewContent | null;
  mode: number;
  /** Only by inference was it the session that changed it. */
  inferred: boolean;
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

/** The contents before those of the steps that a commit has. Each repository is asked once. */
function committedBefore({ root }: Project, steps: SavedStep[]): Map<SavedStep, Buffer | null> {
  const committed = steps.filter(({ commit }) => commit);
  const found = [...new Set(committed.map(({ repository }) => repository))].flatMap((repository) => {
    const folder = resolve(root, repository ?? '');
    const own = checkoutAt(folder) ? committed.filter((step) => step.repository === repository) : [];
    const objects = readCommitted(
      folder,
      own.map(({ commit = '', path }) => [commit, inside(folder, resolve(root, path)) ?? path]),
    );
    return own.map((step, index) => [step, objects[index] ?? null] as const);
  });
  return new Map(found);
}

/** The content before a step, from the store or from git. */
function storedBefore(
  { state }: Project,
  { before: id }: SavedStep,
  inGit: () => Buffer | null | undefined,
): NewContent | null | undefined {
  if (id === null) return null;
  if (formOf(id) === 'large') {
    const file = blobPath(state, blobName(id));
    const stat = statOf(file);
    return stat && withoutTime(largeId(file, stat)) === withoutTime(id) ? { id, file } : undefined;
  }
  const bytes = readBlob(state, id) ?? inGit();
  return bytes && hashOf(bytes) === id ? bytes : undefined;
}

function isAt(project: Project, path: string, id: string | null, mode: number): boolean {
  const stat = lookerIn(project.root)(path);
  return stat ? stat.mode === mode && hasContent(absoluteOf(project, path), id) : id === null;
}

/** The steps of each file, from the first of the checkpoints on. A starting checkpoint also knows files that have none. */
function stepsByPath(checkpoints: Checkpoint[], { paths, force }: FileSelection): Map<string, SavedStep[]> {
  const known = force ? (checkpoints[0]?.files ?? []) : [];
  const steps = [
    ...known.map(
      ([path, id, mode]): SavedStep => ({ path, before: id, after: id, modes: [mode, mode], owner: 'session' }),
    ),
    ...checkpoints.flatMap((checkpoint) => checkpoint.steps),
  ];
  const byPath = new Map<string, SavedStep[]>();
  for (const step of steps.filter(({ path }) => paths.length === 0 || findPattern(paths, path))) {
    byPath.set(step.path, [...(byPath.get(step.path) ?? []), step]);
  }
  return new Map([...byPath].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/**
 * Whether each step starts from a content that the ones before it had. Calls that overlap see the same change twice. Ids of
 * different forms cannot be compared, and are taken to agree.
 */
function isUnbroken(steps: SavedStep[]): boolean {
  const seen = new Set([steps[0]?.before]);
  return steps.every(({ before, after }, index) => {
    const last = steps[index - 1]?.after;
    const follows = seen.has(before) || Boolean(before && last && formOf(before) !== formOf(last));
    seen.add(after);
    return follows;
  });
}

/** What it takes to undo these checkpoints' steps. It changes nothing. */
export function planRewind(project: Project, checkpoints: Checkpoint[], selection: FileSelection): RewindPlan {
  const { root } = project;
  const plan: RewindPlan = { restore: [], left: [], unattributed: [] };
  const dirty = lazy(() => new Set(dirtyPaths(project)));
  /** A file that is as the checkpoint's own HEAD has it holds nobody's work. */
  const isPristine = (path: string): boolean => {
    const head = checkpoints[0]?.head;
    if (!head || isAbsolute(path) || readHead(project).commit !== head) return false;
    return !dirty().has(path) && readObjects(root, [`${head}:${path}`])[0] !== null;
  };

  const due: { first: SavedStep; inferred: boolean }[] = [];
  for (const [path, all] of stepsByPath(checkpoints, selection)) {
    const steps = selection.paths.length > 0 ? all : all.filter(({ owner }) => owner === 'session');
    const [first = all[0], last] = [steps[0], steps.at(-1)];
    if (!first || isAt(project, path, first.before, first.modes[0])) continue;
    if (!last) {
      plan.unattributed.push(path);
      continue;
    }
    const unbroken = isUnbroken(steps);
    if (unbroken && first.before === last.after && first.modes[0] === last.modes[1] && !selection.force) continue;
    // A switch back to the first branch removes the tracked file that had taken an ignored one's place.
    const untouched =
      steps.some(
        ({ after, modes }, index) =>
          (after !== null || index === steps.length - 1) && isAt(project, path, after, modes[1]),
      ) ||
      (first.ignored && isAt(project, path, null, 0)) ||
      isPristine(path);
    if (selection.force || (unbroken && untouched)) due.push({ first, inferred: steps.every((step) => step.inferred) });
    else plan.left.push({ path, why: `someone else changed it ${unbroken ? 'since' : "between the session's edits"}` });
  }

  const holders = lazy(() =>
    holdersAmong(
      project,
      due.map(({ first }) => first.path),
    ),
  );
  const committed = lazy(() =>
    committedBefore(
      project,
      due.map(({ first }) => first),
    ),
  );
  const lost: SavedStep[] = [];
  for (const { first, inferred } of due) {
    const { path, before: id, modes } = first;
    const holder = id !== null && formOf(id) !== 'hash' ? holders().get(id) : undefined;
    const content =
      id && holder
        ? { id, file: absoluteOf(project, holder), moves: true }
        : storedBefore(project, first, () => committed().get(first));
    if (content !== undefined) plan.restore.push({ path, content, mode: modes[0], inferred });
    else {
      lost.push(first);
      const why =
        formOf(id ?? '') === 'hash' ? 'its saved copy has been pruned' : 'it was past the caps, and was not saved';
      plan.left.push({ path, why });
    }
  }
  if (selection.force) return plan;
  // A file that has a lost content under another name must stay.
  const originals = new Map(lost.map(({ path, before }) => [withoutTime(before ?? ''), path]));
  return leaving(plan, ({ path }) => {
    const stat = originals.size > 0 && lookerIn(root)(path);
    if (!stat) return undefined;
    const absolute = absoluteOf(project, path);
    const id = stat.size > LARGE_BYTES ? withoutTime(largeId(absolute, stat)) : hashOf(entryBytes(absolute));
    const original = originals.get(id ?? '') ?? originals.get(`stat:${stat.size}:${stat.mtimeMs}`);
    return original && `it may be the only copy of ${original}`;
  });
}

/** The plan without the files for which `why` gives a reason. */
export function leaving(plan: RewindPlan, why: (file: Restore) => string | false | undefined): RewindPlan {
  const reasons = plan.restore.map((file) => ({ file, why: why(file) }));
  return {
    ...plan,
    restore: reasons.flatMap((entry) => (entry.why ? [] : entry.file)),
    left: [...plan.left, ...reasons.flatMap((entry) => (entry.why ? { path: entry.file.path, why: entry.why } : []))],
  };
}
