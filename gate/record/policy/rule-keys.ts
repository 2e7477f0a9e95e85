import { count, oneLine } from '../../base/text/printable.ts';
import { isConfigurable, type RuleId, ruleIds } from '../model/rules.ts';
import { editDistance, isRemark } from './keys.ts';

const MAX_NAMED = 10;
const MAX_SLIPS = 2;

const wordsOf = (id: string): string[] =>
  id
    .slice(0, 60)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

/** The rule that a key misspells, or whose words it has in another order or without the group, as `force-push` has. */
function nearestRule(key: string, ids: RuleId[]): RuleId | undefined {
  const words = wordsOf(key);
  const distance = (id: RuleId): number => {
    const own = wordsOf(id);
    const reordered = [own, own.slice(1)].some((some) => some.toSorted().join() === words.toSorted().join());
    return reordered ? 0 : editDistance(words.join(''), own.join(''));
  };
  const distances = ids.map(distance);
  const least = Math.min(...distances);
  return least <= MAX_SLIPS ? ids[distances.indexOf(least)] : undefined;
}

function hint(key: string, ids: RuleId[]): string {
  if (key.includes('*') || ids.some((id) => id.startsWith(`${key.replace(/\.$/, '')}.`)))
    return ' (name each rule in full: there are no wildcards)';
  const meant = nearestRule(key, ids);
  return meant ? ` (did you mean "${meant}"?)` : '';
}

/** A warning for each key of the config's `rules` that has no effect. */
export function ruleWarnings(file: string, keys: string[]): string[] {
  const ids = ruleIds();
  const working = new Set<string>(ids.filter(isConfigurable));
  const idle = keys.filter((key) => !working.has(key) && !isRemark(key));
  const named = idle
    .slice(0, MAX_NAMED)
    .map((key) =>
      ids.some((id) => id === key)
        ? `${file} sets the rule "${key}", which "rules" cannot change, so that is ignored.`
        : `${file} has an unknown rule "${oneLine(key, 60)}"${hint(key, ids)}, which is ignored.`,
    );
  const rest = idle.length - named.length;
  return rest > 0 ? [...named, `${file} has ${count(rest, 'more rule')} with no effect.`] : named;
}
