import type { EventName, Variances } from '../../../math/score.ts';
import type { ChangeKind, Fit } from '../../record/model/evidence.ts';

/** `fitted` values come from measured history, as docs/decisions.md describes. `assumed` ones are judgement. */
interface Prior<T> {
  value: T;
  source: 'fitted' | 'assumed';
}
const assumed = <T>(value: T): Prior<T> => ({ value, source: 'assumed' });
const fitted = <T>(value: T): Prior<T> => ({ value, source: 'fitted' });

/** A new file has no users yet, and a deleted one loses them all, whatever is in it. */
export type ChangeShape = ChangeKind | 'create' | 'delete';

const byShape = (values: Record<ChangeShape, number>): Prior<Record<ChangeShape, number>> => assumed(values);

/** Every number that enters a score without being measured on the candidate. */
export const PRIORS = {
  benefit: assumed(0.8),
  /** How far one point of added complexity lowers the benefit, and the most that complexity can move it. */
  complexity: assumed({ perPoint: 0.005, limit: 0.1 }),
  reviewCost: assumed({ base: 0.03, perLine: 0.0001, limit: 0.1 }),
  success: byShape({
    cosmetic: 0.99,
    'test-only': 0.95,
    create: 0.95,
    behavioural: 0.9,
    'side-effect': 0.88,
    contract: 0.85,
    unknown: 0.88,
    delete: 0.8,
  }),
  /** The chance that a change gives another file a new compiler error: log-odds by fit, and for each doubling of the files exposed. */
  breakOdds: fitted<Record<Exclude<Fit, 'unknown'> | 'perDoubling', number>>({
    broken: 1.46,
    suspect: 0.96,
    retyped: -1.68,
    indirect: -2.46,
    unmentioned: -2.46,
    inferred: -3.56,
    widened: -5.19,
    body: -6.34,
    unused: -6.5,
    perDoubling: 0.54,
  }),
  /** History has few changes with more users than this, so the odds are not carried further. */
  mostExposed: assumed(16),
  /** The same chance when the compiler has found the users whole, and that of a break in a published API that gate sees. */
  clearedBreak: assumed(0.01),
  publicApiBreak: assumed(0.7),
  /** The same chance where the graph cannot tell. */
  dependencyBreak: byShape({
    cosmetic: 0,
    'test-only': 0,
    create: 0,
    behavioural: 0.03,
    'side-effect': 0.05,
    contract: 0.25,
    unknown: 0.12,
    delete: 0.3,
  }),
  testRegression: byShape({
    cosmetic: 0,
    'test-only': 0.05,
    create: 0.02,
    behavioural: 0.1,
    'side-effect': 0.1,
    contract: 0.1,
    unknown: 0.1,
    delete: 0.15,
  }),
  /** The chance of its own event for a change to a migration or a secret file, and for a risk declared without one. */
  flagged: assumed(0.15),
  disutility: assumed<Record<EventName, number>>({
    dependency_break: 0.6,
    public_api_break: 0.7,
    test_regression: 0.4,
    security_sensitive_change: 0.9,
    migration_failure: 0.9,
    external_state_damage: 0.9,
  }),
  variances: assumed<Variances>({
    p_success: 0.01,
    benefit: 0.02,
    review_cost: 0.001,
    p_event: 0.0025,
    disutility: 0.0025,
    scenario: 0.0003,
  }),
  /** Each confidence factor when things are as they should be, and when they are not. */
  confidence: assumed({
    evidence_quality: [0.9, 0.4],
    testability: [0.9, 0.5],
    reversibility: [0.95, 0.8],
    source_reliability: [0.9, 0.6],
    scope_control: [0.9, 0.6],
  } as const),
  lowConfidence: assumed(0.7),
  manyBreaks: assumed({ files: 10, uses: 40 }),
};
