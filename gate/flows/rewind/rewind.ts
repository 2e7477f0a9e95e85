import { causeOf, isDiskFull } from '../../base/errors/errors.ts';
import { LARGE_BYTES } from '../../base/repo/content-id.ts';
import { readHead } from '../../base/repo/head.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { type Checkpoint, checkpointId, type SavedStep } from '../../record/checkpoint/checkpoint-log.ts';
import { describeElsewhere } from '../../record/checkpoint/choose.ts';
import { lookerIn, stampOf } from '../../record/checkpoint/contents.ts';
import type { Context } from '../../record/model/context.ts';
import { asSession, settleAll } from '../guard/settle.ts';
import { type Chosen, chooseRewind, type RewindRequest, rewindCommand } from './choose.ts';
import { type Detour, historySince, lastCallAway, refusalOf, requireNoOpenOperation } from './history.ts';
import { keepingOnlyCopies } from './only-copies.ts';
import { leaving, planRewind, type RewindPlan } from './plan.ts';
import { feasible, restoreFiles, saveCurrent } from './restore.ts';

export interface Rewind extends RewindPlan {
  target: Checkpoint;
  /** The number of the one turn that it takes back. */
  turn: number | null;
  /** What happened since the checkpoint that no rewind takes back, or none in this worktree. */
  lasting: string[];
  /** What git must do before the rest can be taken back. */
  detour?: Detour;
  /** Does it. Returns what it did after all, and the id of the checkpoint that undoes that. */
  perform(): RewindPlan & { id: string };
}

async function lastingSince(project: Project, { target, checkpoints, turn, elsewhere }: Chosen): Promise<string[]> {
  const command = turn ? rewindCommand(target, turn) : 'gate rewind';
  return [
    ...checkpoints.flatMap((checkpoint) => checkpoint.lasting),
    ...(await historySince(project, target)),
    ...elsewhere.map((work) => describeElsewhere(work, command)),
  ];
}

/** Works out a rewind, and changes no file. */
export async function prepareRewind(context: Context, request: RewindRequest): Promise<Rewind> {
  const { project } = context;
  settleAll(context);
  const chosen = await chooseRewind(project, request);
  const { target, checkpoints, turn, later = [] } = chosen;
  const { session } = target;
  const steps = checkpoints.flatMap((checkpoint) => checkpoint.steps);
  requireNoOpenOperation(project, target, steps);
  const detour = request.force ? undefined : await lastCallAway(project, checkpoints);
  const covered = checkpoints.slice(detour ? checkpoints.indexOf(detour.call) + 1 : 0);
  const coveredSteps = covered.flatMap((checkpoint) => checkpoint.steps);
  /** A file that is left may need another to stay, and that one may be in the way of a third. */
  function safe(wanted: RewindPlan): RewindPlan {
    const possible = feasible(project, wanted);
    const next = request.force ? possible : keepingOnlyCopies(project, possible, coveredSteps);
    return next.restore.length < possible.restore.length ? safe(next) : next;
  }
  const plan = safe(planRewind(project, covered, later, request));
  if (detour && plan.restore.length === 0) throw refusalOf(detour);
  const lasting = request.undo ? [] : await lastingSince(project, chosen);

  const stampNow = (path: string): string | null => {
    const stat = lookerIn(project.root)(path);
    return stat && stampOf(stat);
  };
  const previewed = new Map(plan.restore.map(({ path }) => [path, stampNow(path)]));
  /** The person may have saved a file while they looked at the preview. */
  const stillDue = (): RewindPlan =>
    safe(leaving(plan, ({ path }) => stampNow(path) !== previewed.get(path) && 'it has changed since the preview'));

  function attempt({ restore }: RewindPlan): string {
    const at = Date.now();
    const having = (flag: 'ignored' | 'merged'): Set<string> =>
      new Set(steps.flatMap((step) => (step[flag] ? step.path : [])));
    const [ignored, merged] = [having('ignored'), having('merged')];
    const taken = saveCurrent(project, restore).map(
      (step): SavedStep => ({
        ...step,
        ignored: ignored.has(step.path) || undefined,
        merged: step.merged || merged.has(step.path) || undefined,
      }),
    );
    const { commit: head, branch } = readHead(project);
    const reason = request.undo ? 'undo' : 'rewind';
    const id = checkpointId(session, reason, at);
    const label = turn?.number ? `of turn ${turn.number}` : `${request.undo ? 'of' : 'to'} ${target.id}`;
    const span = { since: covered[0]?.at ?? target.at, until: later[0]?.at };
    restoreFiles(project, restore, taken, {
      caller: asSession(context, session).caller,
      entry: { type: 'rewind', id, reason, to: target.id, ...span, paths: taken.map(({ path }) => path) },
      checkpoint: {
        ...{ id, session, turn: null, at, worktree: project.worktree, head, branch, reason, steps: taken },
        ...{ label, destructive: true, skipped: [], lasting: [], covers: covered.map((checkpoint) => checkpoint.id) },
        target: request.paths.length === 0 ? target.id : undefined,
      },
    });
    return id;
  }

  /** A file that fails is left, and the rest are tried again. A full disk would fail them one by one. */
  function perform(now: RewindPlan): RewindPlan & { id: string } {
    try {
      return { ...now, id: attempt(now) };
    } catch (error) {
      const { replacing } = error as { replacing?: string };
      const rest = safe(leaving(now, ({ path }) => path === replacing && causeOf(error)));
      const isLarge = (statOf(absoluteOf(project, replacing ?? ''))?.size ?? 0) > LARGE_BYTES;
      if (replacing === undefined || rest.restore.length === 0 || (isDiskFull(error) && !isLarge)) throw error;
      return perform(rest);
    }
  }
  return { ...plan, target, turn: turn?.number ?? null, lasting, detour, perform: () => perform(stillDue()) };
}
