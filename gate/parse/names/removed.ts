import type { Change } from '../../base/repo/change.ts';
import { isProse } from '../../base/repo/file-kind.ts';
import { decodeText } from '../../base/text/decode.ts';
import { changedLines } from './changed-lines.ts';
import { readLine } from './defining-lines.ts';
import { type DefinedName, definitionsIn, fieldMadeBy, MAX_LINE, type NameDefinition } from './definitions.ts';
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

const FUNCTION_HEAD = /^\s*(?:\w+ ){0,4}(?:def|function|func|fun|fn) |=> \{\s*$/;
const indentOf = (line: string): number => (line.trim() ? line.length - line.trimStart().length : MAX_LINE);

/** Whether the lines from `start` on all lie inside one function. */
function areInFunction(lines: string[], start: number): boolean {
  let indent = lines.slice(start).reduce((least, line) => Math.min(least, indentOf(line)), MAX_LINE);
  for (let at = start - 1; at >= 0 && indent > 0; at--) {
    const line = lines[at] ?? '';
    if (indentOf(line) >= indent) continue;
    if (FUNCTION_HEAD.test(line)) return true;
    indent = indentOf(line);
  }
  return false;
}

/** It looks only at the lines that differ, the cheapest test first, since nearly every edit ends here. */
function mayRemoveName({ path, before, after }: Change): boolean {
  if (!before || !after) return before !== null;
  if (isProse(path) || before.length > MAX_FILE_BYTES || after.length > MAX_FILE_BYTES) return false;
  const { old, now, start } = changedLines(decodeText(before), decodeText(after));
  const [was, is] = [old.slice(start), now.slice(start)];
  const lost = unmatched(was, is, String);
  if (lost.length === 0) return false;
  const isLocal = areInFunction(old, start);
  // Inside a function, only a line that makes a field defines a name.
  if (isLocal && !lost.some((line) => /self\.|@|(public|protected|private) /.test(line))) return false;
  const family = familyOf(path);
  if (!isCode(family)) return false;
  const namesIn = (lines: string[]): string[] =>
    lines.flatMap((whole) => {
      const line = whole.trim().slice(0, MAX_LINE);
      const field = fieldMadeBy(line, family);
      if (field || isLocal) return field ?? [];
      const { names, members = [] } = readLine(line, family);
      return [...names, ...members];
    });
  const names = namesIn(lost);
  return names.length > 0 && unmatched(names, namesIn(unmatched(is, was, String)), String).length > 0;
}

/** The names that the changes, taken together, define less often than before. One that only moves to another file is not among them. */
export function removedNames(changes: Change[]): DefinedName[] {
  if (!changes.some(mayRemoveName)) return [];
  const texts = changes.flatMap(({ path, before, after }) => {
    const family = familyOf(path);
    if (!isCode(family) || Math.max(before?.length ?? 0, after?.length ?? 0) > MAX_FILE_BYTES) return [];
    return { path, family, before: before && decodeText(before), after: after && decodeText(after) };
  });
  const [old = [], now = []] = (['before', 'after'] as const).map((side) =>
    texts.flatMap(({ path, family, [side]: text }) =>
      text === null ? [] : definitionsIn(path, family, lex(path, family, text)),
    ),
  );
  const placeOf = ({ path, owner, name }: NameDefinition): string => `${path}#${owner}.${name}`;
  const [before, after] = [new Set(old.map(placeOf)), new Set(now.map(placeOf))];
  const memberOf = ({ owner, name }: NameDefinition): string => `${owner}.${name}`;
  const arrived = new Set(now.filter((found) => !before.has(placeOf(found))).map(memberOf));
  const gone = old.filter((found) => !after.has(placeOf(found)) && !arrived.has(memberOf(found)) && !found.overrides);
  const distinct = [...new Map(gone.map((found) => [placeOf(found), found])).values()];
  // Whoever uses a member of a type that is gone has to name the type somewhere.
  const goneTypes = new Set(distinct.map(({ path, name }) => `${path}#${name}`));
  return distinct.filter(({ path, owner }) => !goneTypes.has(`${path}#${owner}`));
}
