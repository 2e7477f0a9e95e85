import { join } from 'node:path';
import type { ScoreInput } from '../../math/score.ts';
import type { DeclaredRisk } from '../decision/risk.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { statOf } from '../state/disk.ts';
import type { State } from '../state/state.ts';
import type { FactsUsed } from './adjust.ts';

export const PROMOTED = 'promoted.json';

export interface Scored {
  inputs: ScoreInput;
  learned?: FactsUsed;
  missing: string[];
}

/** The inputs of a score under the promoted facts. Where there are none, it costs one look at the disk. */
export function withPromoted(state: State, evidence: Evidence, risks: DeclaredRisk[], inputs: ScoreInput): Scored {
  if (!statOf(join(state.dir, PROMOTED))) return { inputs, missing: [] };
  return (require('./adjust.ts') as typeof import('./adjust.ts')).applyPromoted(state, evidence, risks, inputs);
}
