import { cached } from '../../base/memo.ts';
import { formOf } from '../../base/repo/content-id.ts';
import { findPattern } from '../../base/repo/patterns.ts';
import type { SavedStep } from './checkpoint-log.ts';

/** Steps that follow one another with nobody else's change between them, as one. Its other fields are the first step's. */
export interface Stretch extends SavedStep {
  steps: SavedStep[];
}

/** What some calls did to one file. */
export interface FileHistory {
  /** Its last name. */
  path: string;
  /** Its first name. */
  origin: string;
  /** Oldest first. */
  stretches: Stretch[];
}

/**
 * A step goes on from any content that the stretch has had, since calls that overlap see the same change twice. Ids of different
 * forms cannot be compared, and are taken to agree.
 */
const continues = ({ before: start, after: end, steps }: Stretch, { before }: SavedStep): boolean =>
  before === start ||
  steps.findLast(({ after }) => after === before) !== undefined ||
  Boolean(before && end && formOf(before) !== formOf(end));

function extend({ stretches }: FileHistory, step: SavedStep): void {
  const last = stretches.at(-1);
  if (!last || !continues(last, step)) {
    stretches.push({ ...step, steps: [step] });
    return;
  }
  last.steps.push(step);
  last.after = step.after;
  last.modes = [last.modes[0], step.modes[1]];
}

/** The one step for each content, among those that have it on that side and nothing on the other. */
function soleSteps(steps: SavedStep[], side: 'before' | 'after'): Map<string, SavedStep | null> {
  const sole = new Map<string, SavedStep | null>();
  for (const step of steps.filter(({ before, after }) => before === null || after === null)) {
    const id = step[side];
    if (id !== null) sole.set(id, sole.has(id) ? null : step);
  }
  return sole;
}

/** A call's steps that together moved a file, as its removal and its creation. */
function movesIn(steps: SavedStep[]): [SavedStep, SavedStep][] {
  const created = soleSteps(steps, 'after');
  return [...soleSteps(steps, 'before')].flatMap(([id, removal]): [SavedStep, SavedStep][] => {
    const creation = created.get(id);
    return removal && creation ? [[removal, creation]] : [];
  });
}

/**
 * Sorts the steps of some calls by file. A file is followed through a move, so that later edits under its new name can go back
 * with it, unless another file has taken the old name since, or had the new one. `exists` tells what is there now.
 */
export function fileHistories(calls: SavedStep[][], exists: (path: string) => boolean): FileHistory[] {
  const lastSteps = new Map(calls.flat().map((step) => [step.path, step]));
  // A file that is known without having been read cannot be merged, so it goes back name by name.
  const unread = new Set(
    calls
      .flat()
      .flatMap(({ path, before, after }) => ([before, after].some((id) => id && formOf(id) !== 'hash') ? path : [])),
  );
  const histories = new Map<string, FileHistory>();
  const canFollow = ([removal, { path }]: [SavedStep, SavedStep]): boolean =>
    lastSteps.get(removal.path) === removal &&
    !(histories.has(path) || unread.has(path) || unread.has(removal.path) || exists(removal.path));
  const historyOf = (name: string): FileHistory =>
    cached(histories, name, (path): FileHistory => ({ path, origin: path, stretches: [] }));
  for (const steps of calls) {
    const moves = movesIn(steps).filter(canFollow);
    for (const [removal, { path, after, modes }] of moves) {
      const history = historyOf(removal.path);
      extend(history, { ...removal, after, modes: [removal.modes[0], modes[1]] });
      histories.delete(removal.path);
      histories.set(path, { ...history, path });
    }
    const moved = new Set(moves.flat());
    for (const step of steps.filter((other) => !moved.has(other))) extend(historyOf(step.path), step);
  }
  return [...histories.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Whether the file has either of its names among the patterns. No pattern stands for every file. */
export const isAmong = (patterns: string[], { path, origin }: FileHistory): boolean =>
  patterns.length === 0 || [path, origin].some((name) => findPattern(patterns, name));
