import { Refusal } from '../../base/errors/errors.ts';
import { readHead } from '../../base/repo/head.ts';
import { byPrefix } from '../../base/text/id.ts';
import { oneLine } from '../../base/text/printable.ts';
import { openCalls } from '../../record/authorship/open-calls.ts';
import { allCheckpoints, type Checkpoint, checkpointId } from '../../record/checkpoint/checkpoint-log.ts';
import { checkpointOf } from '../../record/checkpoint/of-call.ts';
import type { Context, SessionContext } from '../../record/model/context.ts';
import { readSession } from '../../record/session/session.ts';
import { settleSession } from '../guard/settle.ts';
import { commitsSince, requireSameHistory } from './history.ts';
import { type FileSelection, planRewind, type RewindPlan } from './plan.ts';
import { restoreFiles, saveCurrent, withoutBlocked } from './restore.ts';

export interface RewindRequest extends FileSelection {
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
  /** Does it, and returns the id of the checkpoint that undoes it. */
  perform(): string;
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

/** The start of the last turn that changed files and has not been rewound already. */
function lastTurn(all: Checkpoint[], named: boolean): Checkpoint | undefined {
  const spans = rewindsInEffect(all).map(({ session, at, target }) => ({
    session,
    from: all.find(({ id }) => id === target)?.at ?? at,
    to: at,
  }));
  const calls = all.filter(
    ({ session, at, reason }) =>
      (reason === 'command' || reason === 'write') &&
      !spans.some((span) => span.session === session && span.from <= at && at <= span.to),
  );
  const changed = (checkpoint: Checkpoint, owners: string[]): boolean =>
    checkpoint.steps.some(({ owner }) => owners.includes(owner));
  const last =
    calls.findLast((call) => changed(call, named ? ['session', 'unattributed'] : ['session'])) ??
    calls.findLast((call) => changed(call, ['unattributed']));
  return last && calls.find(({ session, turn }) => session === last.session && turn === last.turn);
}

function findTarget(all: Checkpoint[], { id, undo, paths }: RewindRequest): Checkpoint {
  const wanted = expand(id, all, 'id');
  const target = wanted
    ? all.find((checkpoint) => checkpoint.id === wanted)
    : undo
      ? rewindsInEffect(all).at(-1)
      : lastTurn(all, paths.length > 0);
  if (undo && target?.reason !== 'rewind')
    throw new Refusal(id ? `checkpoint ${oneLine(id)} is not a rewind` : 'there is no rewind to undo', SEE);
  if (!target) throw new Refusal("there is nothing to rewind: no agent's change is left in this worktree", SEE);
  return target;
}

/** Works out a rewind. Calls that an interrupt or a crash left open are settled first, so that their changes count. */
export async function prepareRewind(context: Context, request: RewindRequest): Promise<Rewind> {
  const { project } = context;
  const open = openCalls(project).filter(({ root }) => root === project.root);
  for (const session of new Set(open.map((call) => call.session))) settleSession(asSession(context, session), false);

  const all = listCheckpoints(context, request.session);
  const target = findTarget(all, request);
  const { session } = target;
  const since = request.undo
    ? [target]
    : all.slice(all.indexOf(target)).filter((checkpoint) => checkpoint.session === session);
  await requireSameHistory(project, target);
  const plan = withoutBlocked(project, planRewind(project, since, request));
  const lasting = request.undo
    ? []
    : [...since.flatMap((checkpoint) => checkpoint.lasting), ...(await commitsSince(project, target))];

  function perform(): string {
    const at = Date.now();
    const steps = saveCurrent(project, plan.restore);
    const { commit: head, branch } = readHead(project);
    const reason = request.undo ? 'undo' : 'rewind';
    const id = checkpointId(session, reason, at);
    restoreFiles(project, plan.restore, steps, {
      caller: asSession(context, session).caller,
      entry: { type: 'rewind', id, reason, to: target.id, since: target.at, paths: steps.map(({ path }) => path) },
      checkpoint: {
        ...{ id, session, turn: null, at, worktree: project.worktree, head, branch, reason, steps },
        ...{ label: `${request.undo ? 'of' : 'to'} ${target.id}`, destructive: true, skipped: [], lasting: [] },
        target: request.paths.length === 0 ? target.id : undefined,
      },
    });
    return id;
  }
  return { ...plan, target, lasting, perform };
}
