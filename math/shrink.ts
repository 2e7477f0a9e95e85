import { logistic, logit } from './logistic.ts';

export interface Observation {
  prior: number;
  /** The groups that it belongs to. */
  scopes: string[];
  happened: boolean;
  weight: number;
}

const MOST_ROUNDS = 500;
const SETTLED = 1e-6;

/**
 * One shift of the log-odds for each scope, such that an observation's chance is its prior moved by the shifts of its scopes.
 * It is the posterior mode under a normal prior of mean 0 and deviation `spread`, so a scope with little evidence stays near 0.
 */
export function fitShifts(observations: Observation[], spread: number): Map<string, number> {
  const points = observations.map((observation) => ({ ...observation, odds: logit(observation.prior) }));
  const groups = new Map<string, { shift: number; members: typeof points }>();
  for (const point of points) {
    for (const scope of point.scopes)
      groups.get(scope)?.members.push(point) ?? groups.set(scope, { shift: 0, members: [point] });
  }
  const precision = 1 / spread ** 2;
  for (let round = 0, moved = 1; round < MOST_ROUNDS && moved > SETTLED; round++) {
    moved = 0;
    for (const group of groups.values()) {
      let [slope, curvature] = [-precision * group.shift, precision];
      for (const { odds, happened, weight } of group.members) {
        const chance = logistic(odds);
        slope += weight * (Number(happened) - chance);
        curvature += weight * chance * (1 - chance);
      }
      // Newton's step overshoots where the chances are near 0 or 1.
      const step = Math.max(-1, Math.min(1, slope / curvature));
      group.shift += step;
      for (const point of group.members) point.odds += step;
      moved = Math.max(moved, Math.abs(step));
    }
  }
  return new Map([...groups].map(([scope, { shift }]) => [scope, shift]));
}
