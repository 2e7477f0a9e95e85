import { isAbsolute } from 'node:path';
import { causeOf, isDiskFull, Refusal } from '../../base/errors/errors.ts';
import { LARGE_BYTES } from '../../base/repo/content-id.ts';
import { readHead } from '../../base/repo/head.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import { statOf } from '../../base/state/disk.ts';
import { byPrefix } from '../../base/text/id.ts';
import { oneLine } from '../../base/text/printable.ts';
import { openCalls } from '../../record/authorship/open-calls.ts';
import {
  allCheckpoints,
  type Checkpoint,
  checkpointId,
  type SavedStep,
  sessionsByRecency,
} from '../../record/checkpoint/checkpoint-log.ts';
import { checkpointOf } from '../../record/checkpoint/of-call.ts';
import type { Context, SessionContext } from '../../record/model/context.ts';
import { readSession } from '../../record/session/session.ts';
import { settleSession } from '../guard/settle.ts';
import { commitsSince, requireSameHistory } from './history.ts';
import { type FileSelection, leaving, planRewind, type RewindPlan } from './plan.ts';
import { feasible, restoreFiles, saveCurrent } from './restore.ts';

interface RewindRequest extends FileSelection {
  /** The start of a checkpoint's id. */
  id?: string;
  /** The start of a session's id. */
  session?: string;
  undo: boolean;
}

export interface Rewind extends RewindPlan {
  target: Checkpoint;
  /** What happened since the checkpoint that no rewind takes back. */
  lasting: string[];
  /** Does it. Returns what it did after all, and the id of the checkpoint that undoes that. */
  perform(): RewindPlan & { id: string };
}

/** A checkpoint to go back to, with all those of its session. `at` is the time that makes it the latest. */
interface Found {
  target: Checkpoint;
  at: number;
  all: Checkpoint[];
}

const LIST = '`gate checkpoints` lists them.';
const SEE = '`gate checkpoints` lists the moments that you can go back to.';

function asSession(context: Context, session: string): SessionContext {
  const { host = '', transcript = null } = readSession(context.project.state, session) ?? {};
  return { ...context, caller: { session, host, transcript, turn: null } };
}

/** The id, of a checkpoint or of its session, that starts with a prefix. */
function expand(prefix: string | undefined, all: Checkpoint[], field: 'id' | 'session'): string | undefined {
  const ids = all.map((checkpoint) => checkpoint[field]);
  const what = `${field === 'id' ? 'checkpoint' : field} of this worktree`;
  return prefix === undefined ? undefined : byPrefix(prefix, ids, what, LIST);
}

/** This worktree's checkpoints, oldest first, with those of calls that are still open. */
export function listCheckpoints({ project }: Context, session?: string): Checkpoint[] {
  const open = openCalls(project)
    .filter(({ root }) => root === project.root)
    .map((call) => checkpointOf(project, call, []));
  const all = [...allCheckpoints(project.state).filter(({ worktree }) => worktree === project.worktree), ...open].sort(
    (a, b) => a.at - b.at,
  );
  const id = expand(session, all, 'session');
  return all.filter((checkpoint) => id === undefined || checkpoint.session === id);
}

function rewindsInEffect(all: Checkpoint[]): Checkpoint[] {
  const undone = new Set(all.filter(({ reason }) => reason === 'undo').map(({ target }) => target));
  return all.filter(({ reason, id }) => reason === 'rewind' && !undone.has(id));
}

/** In one session: the start of the turn of its last call that is not yet rewound, and has a step of these owners if any are given. */
function lastTurn(all: Checkpoint[], owners: string[]): Found | undefined {
  const spans = rewindsInEffect(all).map(({ at, target }) => ({
    from: all.find(({ id }) => id === target)?.at ?? at,
    to: at,
  }));
  const calls = all.filter(
    ({ at, reason }) =>
      (reason === 'command' || reason === 'write') && !spans.some((span) => span.from <= at && at <= span.to),
  );
  const last = calls.findLast(({ steps }) => owners.length === 0 || steps.some(({ owner }) => owners.includes(owner)));
  const target = last && calls.find(({ turn }) => turn === last.turn);
  return last && target && { target, at: last.at, all };
}

function lastRewind(all: Checkpoint[]): Found | undefined {
  const target = rewindsInEffect(all).at(-1);
  return target && { target, at: target.at, all };
}

/** The latest that `find` gives in any session. A session that ended before that is never read. */
function latest(
  context: Context,
  session: string | undefined,
  find: (all: Checkpoint[]) => Found | undefined,
): Found | undefined {
  const { state, worktree } = context.project;
  if (session !== undefined) return find(listCheckpoints(context, session));
  let best: Found | undefined;
  for (const { lastAt, read } of sessionsByRecency(state)) {
    // File systems round their times down.
    if (best && lastAt + 2000 < best.at) break;
    const found = find(read().filter((checkpoint) => checkpoint.worktree === worktree));
    if (found && (!best || found.at > best.at)) best = found;
  }
  return best;
}

async function findTarget(context: Context, { id, undo, paths, session }: RewindRequest): Promise<Found> {
  const byId = (): Found | undefined => {
    const all = listCheckpoints(context, session);
    const wanted = expand(id, all, 'id');
    const target = all.find((checkpoint) => checkpoint.id === wanted);
    return target && { target, at: target.at, all: all.filter((other) => other.session === target.session) };
  };
  const turnOf = (...owners: string[]): Found | undefined => latest(context, session, (all) => lastTurn(all, owners));
  const found =
    id !== undefined
      ? byId()
      : undo
        ? latest(context, session, lastRewind)
        : ((paths.length > 0 ? undefined : turnOf('session')) ?? turnOf('session', 'unattributed'));
  if (undo && found?.target.reason !== 'rewind')
    throw new Refusal(id ? `checkpoint ${oneLine(id)} is not a rewind` : 'there is no rewind to undo', SEE);
  if (found) return found;
  // A turn that only switched or reset has no steps, and it is git that can take it back.
  const turn = turnOf();
  if (turn) await requireSameHistory(context.project, turn.target);
  throw new Refusal("there is nothing to rewind: no agent's change is left in this worktree", SEE);
}

/** Works out a rewind. Calls that an interrupt or a crash left open are settled first, so that their changes count. */
export async function prepareRewind(context: Context, request: RewindRequest): Promise<Rewind> {
  const { project } = context;
  const open = openCalls(project).filter(({ root }) => root === project.root);
  for (const session of new Set(open.map((call) => call.session))) settleSession(asSession(context, session), false);

  const { target, all } = await findTarget(context, request);
  const { session } = target;
  const since = request.undo ? [target] : all.slice(all.indexOf(target));
  const steps = since.flatMap((checkpoint) => checkpoint.steps);
  // Files that git knows nothing of go back the same way on any branch.
  if (steps.length === 0 || !steps.every(({ path, ignored }) => ignored || isAbsolute(path)))
    await requireSameHistory(project, target);
  const plan = feasible(project, planRewind(project, since, request));
  const lasting = request.undo
    ? []
    : [...since.flatMap((checkpoint) => checkpoint.lasting), ...(await commitsSince(project, target))];

  function attempt({ restore }: RewindPlan): string {
    const at = Date.now();
    const ignored = new Set(steps.flatMap((step) => (step.ignored ? step.path : [])));
    const taken = saveCurrent(project, restore).map(
      (step): SavedStep => (ignored.has(step.path) ? { ...step, ignored: true } : step),
    );
    const { commit: head, branch } = readHead(project);
    const reason = request.undo ? 'undo' : 'rewind';
    const id = checkpointId(session, reason, at);
    restoreFiles(project, restore, taken, {
      caller: asSession(context, session).caller,
      entry: { type: 'rewind', id, reason, to: target.id, since: target.at, paths: taken.map(({ path }) => path) },
      checkpoint: {
        ...{ id, session, turn: null, at, worktree: project.worktree, head, branch, reason, steps: taken },
        ...{ label: `${request.undo ? 'of' : 'to'} ${target.id}`, destructive: true, skipped: [], lasting: [] },
        target: request.paths.length === 0 ? target.id : undefined,
      },
    });
    return id;
  }

  /** A file that fails is left, and the rest are tried again. A full disk would fail them one by one. */
  function perform(now = plan): RewindPlan & { id: string } {
    try {
      return { ...now, id: attempt(now) };
    } catch (error) {
      const { replacing } = error as { replacing?: string };
      const rest = feasible(
        project,
        leaving(now, ({ path }) => path === replacing && causeOf(error)),
      );
      const isLarge = (statOf(absoluteOf(project, replacing ?? ''))?.size ?? 0) > LARGE_BYTES;
      if (replacing === undefined || rest.restore.length === 0 || (isDiskFull(error) && !isLarge)) throw error;
      return perform(rest);
    }
  }
  return { ...plan, target, lasting, perform: () => perform() };
}
