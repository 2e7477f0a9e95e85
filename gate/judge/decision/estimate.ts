import { atLeast } from '../../../math/criticality.ts';
import { shifted } from '../../../math/logistic.ts';
import { sum } from '../../../math/sum.ts';
import type { ChanceName, Estimate, Fact } from '../../record/model/learned.ts';
import { changeShapeOf, priorOf, type Traits } from './chances.ts';

/** The first two folders of a path. */
function areaOf(path: string): string {
  const folders = path.split('/').slice(0, -1);
  return folders.slice(0, 2).join('/') || '.';
}

export const scopesOf = (file: Traits): string[] => [
  'repository',
  `kind:${changeShapeOf(file)}`,
  `area:${areaOf(file.path)}`,
];

export const chanceOf = ({ prior, facts, floor }: Estimate): number =>
  Math.max(floor, shifted(prior, sum(facts.map(({ shift }) => shift))));

export function estimate(target: ChanceName, files: Traits[], facts: Fact[]): Estimate {
  let worst: Estimate = { path: '', prior: 0, facts: [], floor: 0 };
  let floor = 0;
  for (const file of files) {
    const prior = priorOf(target, file);
    // An average has nothing to add to the compiler's verdict on these very bytes.
    const checked = target === 'dependency_break' && file.compiler !== undefined;
    const scopes = checked ? [] : scopesOf(file);
    const used = facts.filter(({ scope }) => scopes.includes(scope)).map(({ scope, shift }) => ({ scope, shift }));
    const own = { path: file.path, prior, facts: used, floor: 0 };
    if (chanceOf(own) > chanceOf(worst)) worst = own;
    // The person marked this path as critical, and no quiet history may undo that.
    if (atLeast(file.criticality, 'C3')) floor = Math.max(floor, prior);
  }
  return { ...worst, floor };
}
