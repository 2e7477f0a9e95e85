import { InputError, Refusal } from '../../base/errors/errors.ts';
import type { Project } from '../../base/repo/project.ts';
import { byPrefix } from '../../base/text/id.ts';
import { listed, oneLine } from '../../base/text/printable.ts';
import { shellWord } from '../../base/text/quote.ts';
import { allCheckpoints, type Checkpoint, type SavedStep } from '../../record/checkpoint/checkpoint-log.ts';
import {
  checkpointsOfSession,
  chosenSession,
  describeElsewhere,
  type Elsewhere,
  latestIn,
  workElsewhere,
} from '../../record/checkpoint/choose.ts';
import {
  isCall,
  isOwn,
  numberedTurn,
  rewindsInEffect,
  standingIn,
  type Turn,
  turnsOf,
} from '../../record/checkpoint/turns.ts';
import { detourSince, refusalOf, requireNoOpenOperation } from './history.ts';
import type { FileSelection } from './plan.ts';
import { isNamed } from './selection.ts';

export interface RewindRequest extends FileSelection {
  /** The start of a checkpoint's id. */
  id?: string;
  /** The start of a session's id. */
  session?: string;
  turn?: number;
  undo: boolean;
}

/** What a rewind is to take back. */
export interface Chosen {
  /** The first of the checkpoints. */
  target: Checkpoint;
  /** Those of this worktree, with the steps to take back. */
  checkpoints: Checkpoint[];
  /** If it is one turn that is taken back. */
  turn?: Turn;
  /** The session's calls after that turn, whose work stays. */
  later?: Checkpoint[];
  elsewhere: Elsewhere[];
}

const SEE = '`gate checkpoints` lists the moments that you can go back to.';

export const rewindCommand = ({ session }: Checkpoint, { number }: Turn): string =>
  `gate rewind --session ${shellWord(oneLine(session).slice(0, 13))} --turn ${number}`;

function sinceCheckpoint(project: Project, { id = '', session, undo }: RewindRequest): Chosen {
  const all = session === undefined ? allCheckpoints(project.state) : checkpointsOfSession(project, session);
  const here = all.filter(({ worktree }) => worktree === project.worktree);
  const ids = here.map((checkpoint) => checkpoint.id);
  const target = here[ids.indexOf(byPrefix(id, ids, 'checkpoint of this worktree', SEE))] as Checkpoint;
  if (undo && target.reason !== 'rewind') throw new Refusal(`checkpoint ${oneLine(id)} is not a rewind`, SEE);
  const since = undo ? [target] : all.slice(all.indexOf(target)).filter((other) => other.session === target.session);
  const checkpoints = since.filter(({ worktree }) => worktree === project.worktree);
  return { target, checkpoints, elsewhere: workElsewhere(project, since) };
}

/** The latest that `find` gives, in the session that is named or else in any. */
function latest<T extends { at: number }>(
  project: Project,
  session: string | undefined,
  find: (all: Checkpoint[]) => T | undefined,
): T | undefined {
  return session === undefined ? latestIn(project, find) : find(checkpointsOfSession(project, session));
}

function lastRewind(project: Project, { session }: RewindRequest): Chosen {
  const target = latest(project, session, (all) =>
    rewindsInEffect(all).findLast(({ worktree }) => worktree === project.worktree),
  );
  if (!target) throw new Refusal('there is no rewind to undo', SEE);
  return { target, checkpoints: [target], elsewhere: [] };
}

/** The last turn with a call that passes `wanted`. A turn that was rewound is over, even if some of its files were left. */
function lastTurn(
  project: Project,
  { session, paths }: RewindRequest,
  wanted: (call: Checkpoint) => boolean,
): { at: number; turn: Turn; all: Checkpoint[] } | undefined {
  return latest(project, session, (all) => {
    const whole = paths.length > 0 ? [] : rewindsInEffect(all).filter(({ target }) => target !== undefined);
    const over = new Set(whole.flatMap(({ covers = [] }) => covers));
    const standing = standingIn(all);
    const isReachable = (call: Checkpoint): boolean =>
      call.worktree === project.worktree || (paths.length === 0 && Boolean(workElsewhere(project, [call])[0]?.root));
    const turns = turnsOf(all);
    const last = turns
      .flatMap(({ calls }) => calls)
      .sort((a, b) => a.at - b.at)
      .findLast((call) => !over.has(call.id) && wanted(standing(call)) && isReachable(call));
    const turn = last && turns.find(({ id }) => id === last.turn);
    return last && turn && { at: last.at, turn, all };
  });
}

function ofTurn(project: Project, all: Checkpoint[], turn: Turn): Chosen {
  const standing = standingIn(all);
  const calls = turn.calls.map(standing);
  const checkpoints = calls.filter(({ worktree }) => worktree === project.worktree);
  const elsewhere = workElsewhere(project, calls);
  const [target] = checkpoints;
  const later = all
    .slice(all.indexOf(turn.calls.at(-1) as Checkpoint) + 1)
    .filter(isCall)
    .map(standing);
  if (target && checkpoints.some(({ steps }) => steps.length > 0))
    return { target, checkpoints, turn, later, elsewhere };
  if (elsewhere.length === 0)
    throw new Refusal(`turn ${turn.number} has been rewound already`, '`gate rewind --undo` brings it back.');
  const places = elsewhere.map((work) => describeElsewhere(work, rewindCommand(calls[0] as Checkpoint, turn)));
  throw new Refusal(
    `turn ${turn.number} has nothing to take back in this worktree, but changed ${places.join(', and ')}`,
    'To rewind another turn here, choose it from `gate checkpoints` and add --turn.',
  );
}

async function latestTurn(project: Project, request: RewindRequest): Promise<Chosen> {
  const { paths } = request;
  const having = (wanted: (step: SavedStep) => boolean): ReturnType<typeof lastTurn> =>
    lastTurn(project, request, ({ steps }) => steps.some(wanted));
  const found = paths.length > 0 ? having((step) => isNamed(paths, step)) : (having(isOwn) ?? having(() => true));
  if (found) return ofTurn(project, found.all, found.turn);
  if (paths.length > 0) throw new InputError(`no turn that is left to rewind has changed ${listed(paths)}`, SEE);
  // A turn that only switched or reset has no steps, and it is git that can take it back.
  const [start] = lastTurn(project, request, () => true)?.turn.calls ?? [];
  if (start) requireNoOpenOperation(project, start, []);
  const detour = start && (await detourSince(project, start));
  if (detour) throw refusalOf(detour);
  throw new Refusal("there is nothing to rewind: no agent's change is left in this worktree", SEE);
}

function requireChanged({ paths, force }: RewindRequest, { target, checkpoints, turn }: Chosen): void {
  const known = force ? (target.files ?? []).map(([path]) => ({ path })) : [];
  const changed = [...known, ...checkpoints.flatMap(({ steps }) => steps)];
  const unknown = paths.filter((pattern) => !changed.some((step) => isNamed([pattern], step)));
  if (unknown.length === 0) return;
  const when = turn?.number ? `in turn ${turn.number}` : `since checkpoint ${target.id}`;
  throw new InputError(
    `${listed(unknown)} has no change to take back ${when}`,
    `\`gate diff --stat${turn?.number ? ` --turn ${turn.number}` : ''}\` lists the files.`,
  );
}

async function choose(project: Project, request: RewindRequest): Promise<Chosen> {
  if (request.id !== undefined) return sinceCheckpoint(project, request);
  if (request.undo) return lastRewind(project, request);
  if (request.turn === undefined) return latestTurn(project, request);
  const all = chosenSession(project, request.session);
  return ofTurn(project, all, numberedTurn(all, request.turn));
}

export async function chooseRewind(project: Project, request: RewindRequest): Promise<Chosen> {
  const session = request.session === 'latest' ? chosenSession(project)[0]?.session : request.session;
  const chosen = await choose(project, { ...request, session });
  requireChanged(request, chosen);
  return chosen;
}
