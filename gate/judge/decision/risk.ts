import { highest } from '../../../math/criticality.ts';
import { EVENTS, type EventName, type ScoreInput } from '../../../math/score.ts';
import { isMigration, isSecretFile } from '../../base/repo/file-kind.ts';
import type { DeclaredRisk } from '../../record/model/assessment.ts';
import type { Evidence, FileEvidence } from '../../record/model/evidence.ts';
import { changeShapeOf, priorOf, traitsOf } from './chances.ts';
import { PRIORS } from './priors.ts';

export const declaredChance = (declared: DeclaredRisk[], event: EventName): number =>
  Math.max(0, ...declared.filter((risk) => risk.event === event).map((risk) => risk.p_event ?? PRIORS.flagged.value));

/** One fault counts once, so a candidate's chance of an event is that of its riskiest file and not their sum. */
function measuredChances({ files, publicBreaks }: Evidence): Record<EventName, number> {
  const worst = (chance: (file: FileEvidence) => number): number =>
    files.reduce((most, file) => Math.max(most, chance(file)), 0);
  const flagged = (test: (path: string) => boolean): number =>
    worst((file) => (file.kind !== 'cosmetic' && test(file.path) ? PRIORS.flagged.value : 0));
  // A break of a published API is the same fault as the breaks that it causes here, and the costlier event.
  const [breaks, published] = [worst((file) => priorOf('dependency_break', traitsOf(file))), publicBreaks.length > 0];
  return {
    dependency_break: published ? 0 : breaks,
    public_api_break: published ? Math.max(breaks, PRIORS.publicApiBreak.value) : 0,
    test_regression: worst((file) => priorOf('test_regression', traitsOf(file))),
    security_sensitive_change: flagged(isSecretFile),
    migration_failure: flagged(isMigration),
    external_state_damage: 0,
  };
}

/** Turns evidence into the inputs of the formulas. */
export function scoreInput(evidence: Evidence, declared: DeclaredRisk[]): ScoreInput {
  const { files, affectedTests, complexityDelta } = evidence;
  const chances = measuredChances(evidence);
  const events = EVENTS.map((event) => {
    const stated = declared.filter((risk) => risk.event === event);
    return {
      event,
      p_event: Math.max(chances[event], declaredChance(stated, event)),
      disutility: Math.max(PRIORS.disutility.value[event], ...stated.map((risk) => risk.disutility ?? 0)),
    };
  });
  const success = files.reduce(
    (least, file) => Math.min(least, PRIORS.success.value[changeShapeOf(traitsOf(file))]),
    1,
  );
  const lines = files.reduce((sum, { added, removed }) => sum + added + removed, 0);
  const { value: review } = PRIORS.reviewCost;
  const { value: complexity } = PRIORS.complexity;
  const factor = (name: keyof typeof PRIORS.confidence.value, poor: boolean): number =>
    PRIORS.confidence.value[name][poor ? 1 : 0];
  return {
    p_success: success,
    benefit:
      PRIORS.benefit.value -
      Math.max(-complexity.limit, Math.min(complexity.limit, complexityDelta * complexity.perPoint)),
    review_cost: Math.min(review.limit, review.base + lines * review.perLine),
    stage: highest(files.map(({ stage }) => stage)) ?? 'C2',
    events: events.filter(({ p_event }) => p_event > 0),
    variances: PRIORS.variances.value,
    confidence_factors: {
      p_success: success,
      evidence_quality: factor(
        'evidence_quality',
        files.some(({ missing }) => missing.length > 0),
      ),
      testability: factor(
        'testability',
        affectedTests.length === 0 && files.some(({ kind }) => kind !== 'cosmetic' && kind !== 'test-only'),
      ),
      reversibility: factor(
        'reversibility',
        files.some(({ operation }) => operation === 'delete'),
      ),
      source_reliability: factor(
        'source_reliability',
        files.some(({ syntax }) => syntax),
      ),
      scope_control: factor(
        'scope_control',
        files.some(({ outOfScope, checkout }) => outOfScope || checkout),
      ),
    },
  };
}
