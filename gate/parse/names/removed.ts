import type { Change } from '../../base/repo/change.ts';
import { decodeText } from '../../base/text/decode.ts';
import { readLine } from './defining-lines.ts';
import { ASSIGNED_FIELD, type DefinedName, definitionsIn, MAX_LINE, type NameDefinition } from './definitions.ts';
import { familyOf, isCode, lex } from './text-kind.ts';

export const MAX_FILE_BYTES = 2 ** 20;

function tally(names: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

/** The items that `others` has no match for, where each of those can match one. */
function unmatched<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const spare = tally(others.map(keyOf));
  return items.filter((item) => (spare.set(keyOf(item), (spare.get(keyOf(item)) ?? 0) - 1).get(keyOf(item)) ?? 0) < 0);
}

/** It looks only at the lines that differ, and most edits end here. */
function mayRemoveName(family: string, before: string, after: string): boolean {
  const [old, now] = [before.split('\n'), after.split('\n')];
  let start = 0;
  while (start < old.length && old[start] === now[start]) start++;
  while (old.length > start && now.length > start && old.at(-1) === now.at(-1)) {
    old.pop();
    now.pop();
  }
  const namesOnly = (lines: string[], others: string[]): string[] =>
    unmatched(lines.slice(start), others.slice(start), String).flatMap((whole) => {
      const line = whole.trim().slice(0, MAX_LINE);
      return ASSIGNED_FIELD.exec(line)?.[0] ?? readLine(line, family).names;
    });
  const lost = namesOnly(old, now);
  return lost.length > 0 && unmatched(lost, namesOnly(now, old), String).length > 0;
}

/** The names that the changes, taken together, define less often than before. One that only moves is not among them. */
export function removedNames(changes: Change[]): DefinedName[] {
  const texts = changes.flatMap(({ path, before, after }) => {
    const family = familyOf(path);
    if (!isCode(family) || Math.max(before?.length ?? 0, after?.length ?? 0) > MAX_FILE_BYTES) return [];
    return { path, family, before: before && decodeText(before), after: after && decodeText(after) };
  });
  if (!texts.some(({ family, before, after }) => before && (after === null || mayRemoveName(family, before, after))))
    return [];
  const [old = [], now = []] = (['before', 'after'] as const).map((side) =>
    texts.flatMap(({ path, family, [side]: text }) =>
      text === null ? [] : definitionsIn(path, family, lex(path, family, text)),
    ),
  );
  const placeOf = ({ path, owner, name }: NameDefinition): string => `${path}#${owner}.${name}`;
  const [before, after] = [new Set(old.map(placeOf)), new Set(now.map(placeOf))];
  const arrived = new Set(now.filter((found) => !before.has(placeOf(found))).map(({ name }) => name));
  const gone = old.filter((found) => !after.has(placeOf(found)) && !arrived.has(found.name) && !found.overrides);
  const distinct = [...new Map(gone.map((found) => [placeOf(found), found])).values()];
  // Whoever uses a member of a type that is gone has to name the type somewhere.
  const goneTypes = new Set(distinct.map(({ path, name }) => `${path}#${name}`));
  return distinct.filter(({ path, owner }) => !goneTypes.has(`${path}#${owner}`));
}
