import { inside } from '../../../base/repo/paths.ts';
import { statOf } from '../../../base/state/disk.ts';
import type { Shell } from './shell.ts';

/** The script stops at a failure, or makes folders, which leaves no effect to go by. */
const UNSURE = /\b(mkdir|mktemp|errexit|set +-\w*e)|^#!.* -\w*e/;

/** Whether a `cd` to this folder is sure to fail: it is not there, and nothing earlier in the command line could make it. */
export function cannotEnter({ classifier, outer, source }: Shell, folder: string): boolean {
  const { surroundings, result } = classifier;
  if (!surroundings.live || outer.remote || result.reach === 'anywhere' || result.reach === 'incidental') return false;
  if (result.movesBaseline || statOf(folder) !== null || UNSURE.test(source)) return false;
  return result.effects.every(
    ({ file }) => file && !file.glob && inside(file.path, folder) === null && inside(folder, file.path) === null,
  );
}

/** What `&&` chains to a failed `cd` is skipped, but the next statement runs where the shell still is. */
export function afterStatement(shell: Shell, start: number, end: number): void {
  if (shell.stuckIn === null) return;
  if (!/\b(exit|return|continue|break|die)\b/.test(shell.source.slice(start, end))) shell.cwd = shell.stuckIn;
  shell.stuckIn = null;
}
