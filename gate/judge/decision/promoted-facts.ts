import { join } from 'node:path';
import type { ScoreInput } from '../../../math/score.ts';
import { statOf } from '../../base/state/disk.ts';
import type { State } from '../../base/state/state.ts';
import type { Evidence } from '../../record/model/evidence.ts';
import type { FactsUsed } from './adjust.ts';
import type { DeclaredRisk } from './risk.ts';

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
