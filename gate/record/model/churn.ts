import { isBinary } from '../../base/text/decode.ts';

export interface Churn {
  added: number;
  removed: number;
}

/** Past this many edits the exact diff is too slow for a hook, and moved lines go uncounted. */
const MAX_EDITS = 600;

const linesOf = (bytes: Buffer | null): string[] => (bytes?.length ? bytes.toString('latin1').split(/(?<=\n)/) : []);

function unmatched(lines: string[], others: string[]): number {
  const spare = new Map<string, number>();
  for (const line of others) spare.set(line, (spare.get(line) ?? 0) + 1);
  return lines.filter((line) => (spare.set(line, (spare.get(line) ?? 0) - 1).get(line) ?? 0) < 0).length;
}

function linesInCommon(left: string[], right: string[]): number {
  const { diffArrays } = require('diff/lib/diff/array.js') as typeof import('diff');
  const parts = diffArrays(left, right, { maxEditLength: MAX_EDITS });
  return parts
    ? parts.reduce((sum, part) => sum + (part.added || part.removed ? 0 : part.count), 0)
    : left.length - unmatched(left, right);
}

/** Lines added and removed, as `git diff --numstat` counts them. A binary file has none. */
export function churn(before: Buffer | null, after: Buffer | null): Churn {
  if ((before && isBinary(before)) || (after && isBinary(after))) return { added: 0, removed: 0 };
  const [old, now] = [linesOf(before), linesOf(after)];
  // A line that only one side has is certainly changed. Setting those aside leaves most diffs with nothing to search.
  const [inOld, inNow] = [new Set(old), new Set(now)];
  const [left, right] = [old.filter((line) => inNow.has(line)), now.filter((line) => inOld.has(line))];
  const same = left.length === right.length && left.every((line, index) => line === right[index]);
  const kept = same ? left.length : linesInCommon(left, right);
  return { added: now.length - kept, removed: old.length - kept };
}
