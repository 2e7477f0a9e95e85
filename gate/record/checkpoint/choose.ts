import { dirname } from 'node:path';
import { InputError } from '../../base/errors/errors.ts';
import { linkedRoot, type Project } from '../../base/repo/project.ts';
import { byPrefix } from '../../base/text/id.ts';
import { count, oneLine, shortSession } from '../../base/text/printable.ts';
import { listSessions, readSession } from '../session/session.ts';
import { type Checkpoint, sessionCheckpoints, sessionsByRecency } from './checkpoint-log.ts';
import { isCall, isOwn } from './turns.ts';

/** The checkpoints, in every worktree, of the session whose id starts so. */
export function checkpointsOfSession({ state }: Project, prefix: string): Checkpoint[] {
  const ids = (): string[] => listSessions(state).map(({ id }) => id);
  const session = readSession(state, prefix)
    ? prefix
    : byPrefix(prefix, ids(), 'session that gate has watched here', '`gate checkpoints` lists them.');
  const all = sessionCheckpoints(state, session);
  if (all.length === 0 && readSession(state, session)?.changes.length)
    throw new InputError(
      `the checkpoints of session ${shortSession(session)} have been pruned`,
      'gate keeps them until a session has been idle for a month. `gate report` still lists its files.',
    );
  return all;
}

/** The latest that `find` gives in any session that has been in this worktree. One that ended before that is never read. */
export function latestIn<T extends { at: number }>(
  { state, worktree }: Project,
  find: (all: Checkpoint[]) => T | undefined,
): T | undefined {
  let best: T | undefined;
  for (const { lastAt, read } of sessionsByRecency(state)) {
    // File systems round their times down.
    if (best && lastAt + 2000 < best.at) break;
    const all = read();
    const found = all.some((checkpoint) => checkpoint.worktree === worktree) ? find(all) : undefined;
    if (found && (!best || found.at > best.at)) best = found;
  }
  return best;
}

/** The checkpoints of the session that is named, or else of the last one to change a file. */
export function chosenSession(project: Project, prefix?: string): Checkpoint[] {
  if (prefix !== undefined && prefix !== 'latest') return checkpointsOfSession(project, prefix);
  const found = latestIn(project, (all) => {
    const last = all.findLast((call) => isCall(call) && call.steps.some(isOwn));
    return last && { at: last.at, all };
  });
  if (found) return found.all;
  throw new InputError('no session has changed a file in this worktree', '`gate sessions` lists the sessions.');
}

/** Work in a worktree other than this one. */
export interface Elsewhere {
  worktree: string;
  /** Null if the worktree has been removed. */
  root: string | null;
  files: number;
}

export function workElsewhere({ git, worktree: here }: Project, calls: Checkpoint[]): Elsewhere[] {
  return [...new Set(calls.map(({ worktree }) => worktree))].flatMap((worktree) => {
    const steps = calls.flatMap((call) => (call.worktree === worktree ? call.steps.filter(isOwn) : []));
    if (worktree === here || steps.length === 0 || !git) return [];
    const root = worktree === '' ? dirname(git.commonDir) : (linkedRoot(git, worktree) ?? null);
    return { worktree, root, files: new Set(steps.map(({ path }) => path)).size };
  });
}

/** `command` is what deals with that work, when it is run there. */
export const describeElsewhere = ({ worktree, root, files }: Elsewhere, command: string): string =>
  root === null
    ? `${count(files, 'file')} in the worktree ${oneLine(worktree)}, which has been removed`
    : `${count(files, 'file')} in the worktree ${oneLine(root, 400)} (run \`${command}\` there)`;
