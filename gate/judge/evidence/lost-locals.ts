import type { Declaration } from '../../parse/languages/outline.ts';
import type { Shape } from '../../parse/languages/shape.ts';
import { changedLines } from '../../parse/names/changed-lines.ts';

const wordsOf = (lines: string[]): string[] =>
  lines.join('\n').match(/(?<![\p{L}\d_$]|[^.]\.)[\p{L}_$][\p{L}\d_$]*/gu) ?? [];

/** Taking a local's declaration out leaves its name spelled fewer times. Most edits leave none so, and then no tree is walked. */
function rarerWords(old: Declaration, now: Declaration): string[] {
  const lines = changedLines(old.source, now.source);
  const counts = new Map<string, number>();
  for (const word of wordsOf(lines.old.slice(lines.start))) counts.set(word, (counts.get(word) ?? 0) + 1);
  for (const word of wordsOf(lines.now.slice(lines.start))) counts.set(word, (counts.get(word) ?? 0) - 1);
  return [...counts].flatMap(([word, fewer]) => (fewer > 0 && now.source.includes(word) ? word : []));
}

const hasMember = ({ members }: Shape, name: string): boolean =>
  members.has(name) || [...members.values()].some((member) => hasMember(member, name));

/** The variables, parameters and inner functions that a declaration still uses, and no longer declares. */
export function lostLocals(old: Declaration, now: Declaration, membersAreInScope: boolean): string[] {
  return rarerWords(old, now).filter(
    (name) =>
      now.leavesUnbound(name) && !old.leavesUnbound(name) && !(membersAreInScope && hasMember(old.shape(), name)),
  );
}
