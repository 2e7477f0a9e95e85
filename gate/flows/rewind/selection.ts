import { foldPath } from '../../base/repo/fold-path.ts';
import { findPattern } from '../../base/repo/patterns.ts';
import { type FileHistory, isAmong } from '../../record/checkpoint/file-history.ts';

/** Brackets alone make no glob of a `--path`, or the route folder `[id]` would take in its neighbours `i` and `d`. */
const isLiteral = (pattern: string): boolean => !/[*?{]/.test(pattern) && pattern.includes('[');

const isAtOrBelow = (path: string, folder: string): boolean => `${foldPath(path)}/`.startsWith(`${foldPath(folder)}/`);

/** The patterns that may be matched against a file with these names. */
const applicable = (patterns: string[], names: string[]): string[] =>
  patterns.filter((pattern) => !isLiteral(pattern) || names.some((name) => isAtOrBelow(name, pattern)));

export const isNamed = (patterns: string[], { path }: { path: string }): boolean =>
  findPattern(applicable(patterns, [path]), path) !== undefined;

/** Whether `--path` takes in a file, by either of its names. No pattern stands for every file. */
export function isSelected(patterns: string[], history: FileHistory): boolean {
  const own = applicable(patterns, [history.path, history.origin]);
  return patterns.length === 0 || (own.length > 0 && isAmong(own, history));
}
