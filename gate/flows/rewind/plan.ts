import { join } from 'node:path';
import { readObjects } from '../../base/repo/git/objects.ts';
import { readHead } from '../../base/repo/head.ts';
import { findPattern } from '../../base/repo/patterns.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import { statOf } from '../../base/state/disk.ts';
import { hashOf } from '../../base/state/hash.ts';
import type { Checkpoint, SavedStep } from '../../record/checkpoint/checkpoint-log.ts';
import { dirtyPaths, hasContent, isContent, isUnsaved, statId } from '../../record/session/content-id.ts';

/** A file that a rewind puts back. Null bytes remove it. */
export interface Restore {
  path: string;
  bytes: Buffer | null;
  mode: number;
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

function bytesBefore({ root, state }: Project, { path, before, commit }: SavedStep): Buffer | null | undefined {
  if (before === null) return null;
  const bytes = readBlob(state, before) ?? (commit ? readObjects(root, [`${commit}:${path}`])[0] : null);
  return bytes && hashOf(bytes) === before ? bytes : undefined;
}

function isAt(root: string, path: string, id: string | null, mode: number): boolean {
  const stat = statOf(join(root, path));
  return hasContent(join(root, path), id) && (!isContent(stat) || stat.mode === mode);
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

/** Why a file must not be deleted or overwritten: no checkpoint has its bytes, or it is a lost file under a new name. */
function whyOnlyCopy(absolute: string, id: string | null, lost: Map<string | null, string>): string | undefined {
  const stat = statOf(absolute);
  if (!isContent(stat)) return undefined;
  const original = lost.get(id) ?? lost.get(statId(stat));
  if (original !== undefined) return `it may be the only copy of ${original}`;
  return isUnsaved(id) ? 'it is past the caps, so no checkpoint has a copy of it' : undefined;
}

/** What it takes to undo these checkpoints' steps. It changes nothing. */
export function planRewind(project: Project, checkpoints: Checkpoint[], selection: FileSelection): RewindPlan {
  const { root } = project;
  const plan: RewindPlan = { restore: [], left: [], unattributed: [] };
  /** The content ids that cannot be put back, each with its path. */
  const lost = new Map<string | null, string>();
  const current = new Map<string, string | null>();
  let dirty: Set<string> | undefined;
  /** A file that is as the checkpoint's own HEAD has it holds nobody's work. */
  const isPristine = (path: string): boolean => {
    const head = checkpoints[0]?.head;
    if (!head || readHead(project).commit !== head) return false;
    dirty ??= new Set(dirtyPaths(project));
    return !dirty.has(path) && readObjects(root, [`${head}:${path}`])[0] !== null;
  };

  for (const [path, all] of stepsByPath(checkpoints, selection)) {
    const steps = selection.paths.length > 0 ? all : all.filter(({ owner }) => owner === 'session');
    const [first = all[0], last] = [steps[0], steps.at(-1)];
    if (!first || isAt(root, path, first.before, first.modes[0])) continue;
    if (!last) {
      plan.unattributed.push(path);
      continue;
    }
    const unbroken = steps.every((step, index) => index === 0 || step.before === steps[index - 1]?.after);
    if (unbroken && first.before === last.after && first.modes[0] === last.modes[1] && !selection.force) continue;
    const untouched = isAt(root, path, last.after, last.modes[1]) || isPristine(path);
    const bytes = bytesBefore(project, first);
    if (!selection.force && !(unbroken && untouched)) {
      plan.left.push({ path, why: `someone else changed it ${unbroken ? 'since' : "between the session's edits"}` });
    } else if (bytes === undefined) {
      lost.set(first.before, path);
      plan.left.push({
        path,
        why: isUnsaved(first.before) ? 'it was past the caps, and was not saved' : 'its saved copy has been pruned',
      });
    } else {
      plan.restore.push({ path, bytes, mode: first.modes[0] });
      current.set(path, last.after);
    }
  }
  if (selection.force) return plan;
  const restore = plan.restore.filter(({ path }) => {
    const why = whyOnlyCopy(join(root, path), current.get(path) ?? null, lost);
    if (why) plan.left.push({ path, why });
    return !why;
  });
  return { ...plan, restore };
}
