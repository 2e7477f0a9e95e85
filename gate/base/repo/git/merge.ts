import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from './run.ts';
import { inEmptyRepository } from './scratch.ts';

/** git exits with the number of conflicts, up to this. */
const MAX_CONFLICTS = 127;

/** `ours` with the changes from `base` to `theirs`, by git's three-way merge. Null if they conflict. */
export function mergeTexts(ours: Buffer, base: Buffer, theirs: Buffer): Buffer | null {
  return inEmptyRepository((folder) => {
    for (const [name, bytes] of Object.entries({ ours, base, theirs })) writeFileSync(join(folder, name), bytes);
    // The text itself may hold ordinary conflict markers, but not this folder's name.
    const merged = git(folder, ['merge-file', '--stdout', '-L', folder, 'ours', 'base', 'theirs'], {
      accept: Array.from({ length: MAX_CONFLICTS }, (_, index) => index + 1),
    });
    return merged.includes(`<<<<<<< ${folder}`) ? null : merged;
  });
}
