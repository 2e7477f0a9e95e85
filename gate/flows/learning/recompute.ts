import { type Scores, score } from '../../../math/score.ts';
import { type Terms, termsOf } from '../../../math/terms.ts';
import type { State } from '../../base/state/state.ts';
import { adjusted } from '../../judge/decision/adjust.ts';
import { expandId } from '../../record/approvals/candidate-store.ts';
import { type LedgerRecord, readLedger } from '../../record/ledger/ledger.ts';
import type { FactsUsed } from '../../record/model/learned.ts';
import { FIND_AN_ID } from './record.ts';

type AssessmentRecord = Extract<LedgerRecord, { type: 'assessment' }>;

export interface Recomputed {
  id: string;
  at: string;
  decision: string;
  rule: string;
  learned: FactsUsed | null;
  terms: Terms;
  scores: Scores;
  recorded: Scores;
  /** The scores that it would have had with no promoted facts. */
  by_priors: Scores;
  /** The scores that come out otherwise than they were recorded. */
  differing: (keyof Scores)[];
}

const TOLERANCE = 1e-9;

/** Works the scores out again from the record alone: each learned chance from its prior and facts, and then the formulas. */
export function recompute({ at, assessment, inputs }: AssessmentRecord): Recomputed {
  const { id, decision, rule, scores: recorded, learned = null } = assessment;
  const adjustments = learned?.adjustments ?? [];
  const again = adjusted(inputs, adjustments);
  const scores = score(again);
  const by_priors = score(adjusted(inputs, adjustments, ({ without }) => without));
  const differing = (Object.keys(scores) as (keyof Scores)[]).filter(
    (name) => !(Math.abs(scores[name] - recorded[name]) <= TOLERANCE),
  );
  return { id, at, decision, rule, learned, terms: termsOf(again), scores, recorded, by_priors, differing };
}

/** Every assessment of one candidate, oldest first. */
export function assessmentsOf(state: State, prefix: string): AssessmentRecord[] {
  const records: AssessmentRecord[] = [];
  readLedger(state, 0, (entry) => {
    if (entry.type === 'assessment' && entry.assessment.id.startsWith(prefix.toLowerCase())) records.push(entry);
  });
  const ids = records.map(({ assessment }) => assessment.id);
  expandId(prefix, ids, FIND_AN_ID);
  return records;
}
