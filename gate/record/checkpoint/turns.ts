import { InputError } from '../../base/errors/errors.ts';
import { cached } from '../../base/memo.ts';
import { count, oneLine } from '../../base/text/printable.ts';
import type { Checkpoint, SavedStep } from './checkpoint-log.ts';

/** What an agent did between one prompt and the next. */
export interface Turn {
  /** The turns that changed files count from 1 in each session. The others have no number. */
  number: number | null;
  /** The host's id for it. */
  id: string | null;
  /** Oldest first, in any worktree. */
  calls: Checkpoint[];
}

export const isCall = ({ reason }: Checkpoint): boolean => reason === 'command' || reason === 'write';

export const isOwn = ({ owner }: SavedStep): boolean => owner === 'session';

/** The turns of one session's checkpoints, oldest first. */
export function turnsOf(all: Checkpoint[]): Turn[] {
  const turns = new Map<string | null, Turn>();
  let numbered = 0;
  for (const call of all.filter(isCall)) {
    const turn = cached(turns, call.turn, (id): Turn => ({ number: null, id, calls: [] }));
    turn.calls.push(call);
    if (call.steps.some(isOwn)) turn.number ??= ++numbered;
  }
  return [...turns.values()];
}

export function numberedTurn(all: Checkpoint[], number: number): Turn {
  const turns = turnsOf(all).filter((turn) => turn.number !== null);
  const turn = turns.find((other) => other.number === number);
  if (turn) return turn;
  const session = oneLine(all[0]?.session ?? '').slice(0, 8);
  throw new InputError(
    `session ${session} has no turn ${number}: it has ${count(turns.length, 'turn')} that changed files`,
    '`gate checkpoints` lists them.',
  );
}

/** The rewinds that have not been undone. */
export function rewindsInEffect(all: Checkpoint[]): Checkpoint[] {
  const undone = new Set(all.filter(({ reason }) => reason === 'undo').map(({ target }) => target));
  return all.filter(({ reason, id }) => reason === 'rewind' && !undone.has(id));
}

/** Makes the function that gives a checkpoint without the steps that a rewind has taken back. A rewind can itself be taken back. */
export function standingIn(all: Checkpoint[]): (checkpoint: Checkpoint) => Checkpoint {
  const takenBack = new Map<string, Set<string>[]>();
  const standing = (checkpoint: Checkpoint): Checkpoint => {
    const rewinds = takenBack.get(checkpoint.id) ?? [];
    return { ...checkpoint, steps: checkpoint.steps.filter(({ path }) => !rewinds.some((paths) => paths.has(path))) };
  };
  for (const rewind of all.filter(({ covers }) => covers).reverse()) {
    const paths = new Set(standing(rewind).steps.flatMap(({ path, formerly = path }) => [path, formerly]));
    for (const id of rewind.covers ?? []) cached(takenBack, id, () => []).push(paths);
  }
  return standing;
}

/** The session's own steps in one worktree that no rewind has taken back, call by call. */
export const standingSteps = (all: Checkpoint[], worktree: string): SavedStep[][] =>
  all
    .filter((checkpoint) => isCall(checkpoint) && checkpoint.worktree === worktree)
    .map(standingIn(all))
    .map(({ steps }) => steps.filter(isOwn));
