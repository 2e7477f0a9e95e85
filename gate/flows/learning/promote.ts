import { join } from 'node:path';
import { Fault, Refusal } from '../../base/errors/errors.ts';
import { statOf } from '../../base/state/disk.ts';
import { writeDocument } from '../../base/state/document.ts';
import { withLock } from '../../base/state/lock.ts';
import { discard, type State } from '../../base/state/state.ts';
import { LEARNED, PROMOTED, readPromoted } from '../../judge/decision/learned-facts.ts';
import { readLedger, record } from '../../record/ledger/ledger.ts';
import type { Learned } from '../../record/model/learned.ts';
import type { Experience } from './experience.ts';
import { named } from './fit.ts';
import { scorecardOf } from './scorecard.ts';
import type { Trial } from './trial.ts';

/** How many promotions a rollback can go back through before it reaches the priors. */
const MOST_EARLIER = 20;

export interface Promotion {
  /** Null if every target was refused. */
  promoted: Learned | null;
  targets: Trial[];
}

/** Puts in force the shadow facts of each target that passes its trial, exactly as they were tried. The others stay as they are. */
export function promote(experience: Experience): Promotion {
  const { state } = experience;
  const { shadow, promoted: current, targets } = scorecardOf(experience);
  const passed = targets.filter(({ refusal }) => refusal === null).map(({ target }) => [target, shadow?.rates[target]]);
  if (passed.length === 0) return { promoted: null, targets };
  const earlier = current ? [...(current.earlier ?? []), current.id].slice(-MOST_EARLIER) : [];
  const promoted = { ...named({ ...current?.rates, ...Object.fromEntries(passed) }), earlier };
  withLock(join(state.dir, 'promotion'), () => {
    if (readPromoted(state)?.id !== current?.id)
      throw new Refusal('the promoted facts changed meanwhile', 'Run `gate promote` again.');
    // The ledger comes first, since a rollback finds the facts there.
    record(state, { type: 'promotion', id: promoted.id, rates: promoted.rates, earlier });
    writeDocument(state, PROMOTED, LEARNED, promoted);
  });
  return { promoted, targets };
}

function unlessDamaged(state: State): Learned | null {
  try {
    return readPromoted(state);
  } catch (error) {
    if (error instanceof Fault) return null;
    throw error;
  }
}

function findPromotion(state: State, wanted: string): Learned | undefined {
  let found: Learned | undefined;
  readLedger(state, 0, (entry) => {
    if (entry.type === 'promotion' && entry.id === wanted)
      found = { id: entry.id, at: entry.at, rates: entry.rates, earlier: entry.earlier };
  });
  return found;
}

/** Goes back to the promotion before this one, or to the priors if there is none or it cannot be read. */
export function rollBack(state: State): { id: string | null; to: string | null } {
  if (!statOf(join(state.dir, PROMOTED)))
    throw new Refusal('no facts are promoted', 'The priors are already in force.');
  const current = unlessDamaged(state);
  const wanted = current?.earlier?.at(-1);
  const previous = wanted === undefined ? undefined : findPromotion(state, wanted);
  const step = { id: current?.id ?? null, to: previous?.id ?? null };
  withLock(join(state.dir, 'promotion'), () => {
    if (previous) writeDocument(state, PROMOTED, LEARNED, previous);
    else discard(state, PROMOTED);
    record(state, { type: 'rollback', ...step });
  });
  return step;
}
