import type { Stage } from '../../../math/criticality.ts';
import type { EventName, Scores } from '../../../math/score.ts';
import type { Break } from '../../parse/graph/break.ts';
import type { FileEvidence, Fit, Impact, SymbolEvidence, Weakening } from './evidence.ts';
import type { FactsUsed } from './learned.ts';
import type { WriteRuleId } from './rules.ts';

/** A risk that the agent states. It can raise a score's risk and never lower it. */
export interface DeclaredRisk {
  event: EventName;
  p_event?: number;
  disutility?: number;
}

/** From the mildest to the most severe. */
export const DECISIONS = ['proceed', 'test_first', 'inspect_first', 'revise_safer', 'ask_human', 'reject'] as const;

export type DecisionName = (typeof DECISIONS)[number];

export interface Decision {
  decision: DecisionName;
  requires_confirmation: boolean;
  rule: WriteRuleId;
  reason: string;
}

export interface AssessedFile
  extends Pick<FileEvidence, 'path' | 'operation' | 'kind' | 'added' | 'removed' | 'compiler'> {
  before: string | null;
  after: string | null;
  criticality: Stage;
  out_of_scope: boolean;
  /** These come from the symbol graph, for a change to the code of a source file. */
  symbols?: SymbolEvidence[];
  fit?: Fit;
  exposed?: number;
  fan_in?: number;
  fan_in_percentile?: number;
  blast_radius?: Impact['radius'];
}

/** The object that `gate assess --json` prints and the ledger keeps. */
export interface Assessment extends Decision {
  id: string;
  scores: Scores;
  files: AssessedFile[];
  breaks: Break[];
  affected_tests: string[];
  missing_evidence: string[];
  public_api_breaks: string[];
  weakened_tests: Weakening[];
  complexity_delta: number;
  /** Absent if no promoted fact bears on it. */
  learned?: FactsUsed;
}
