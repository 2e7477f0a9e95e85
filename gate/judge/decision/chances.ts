import type { Stage } from '../../../math/criticality.ts';
import { logistic } from '../../../math/logistic.ts';
import { isSource } from '../../base/repo/file-kind.ts';
import type { FileEvidence, Fit } from '../../record/model/evidence.ts';
import type { ChanceName } from '../../record/model/learned.ts';
import { type ChangeShape, PRIORS } from './priors.ts';

/** All of a file's evidence that its chances depend on. The files of a recorded assessment have these fields. */
export interface Traits extends Pick<FileEvidence, 'path' | 'operation' | 'kind' | 'compiler'> {
  criticality: Stage;
  fit?: Fit;
  exposed?: number;
}

export function traitsOf({ path, operation, kind, stage, impact, compiler }: FileEvidence): Traits {
  return { path, operation, kind, criticality: stage, fit: impact?.fit, exposed: impact?.exposed, compiler };
}

export function changeShapeOf({ kind, operation }: Traits): ChangeShape {
  return kind === 'cosmetic' || kind === 'test-only' || operation === 'modify' ? kind : operation;
}

function breakChance(file: Traits): number {
  const { fit, exposed = 0, compiler, path, operation } = file;
  if (!isSource(path) || operation === 'create') return 0;
  if (!fit || fit === 'unknown') return PRIORS.dependencyBreak.value[changeShapeOf(file)];
  const odds = PRIORS.breakOdds.value;
  const chance = logistic(odds[fit] + odds.perDoubling * Math.log2(1 + Math.min(exposed, PRIORS.mostExposed.value)));
  return compiler?.verdict === 'whole' ? Math.min(chance, PRIORS.clearedBreak.value) : chance;
}

/** One file's chance by the priors alone. */
export function priorOf(target: ChanceName, file: Traits): number {
  if (target === 'dependency_break') return breakChance(file);
  const shape = changeShapeOf(file);
  return target === 'failure' ? 1 - PRIORS.success.value[shape] : PRIORS.testRegression.value[shape];
}
