import { posix } from 'node:path';
import { remembered } from '../../base/memo.ts';
import { listFolder } from '../../base/state/disk.ts';
import type { Files } from '../languages/language.ts';
import { statIn, textIn } from './files.ts';

/** The texts that stand in for some files. Null is for one that is absent. */
export type Overlay = Map<string, string | null>;

export type Worktree = Omit<Files, 'layout'>;

/** The disk, looked at once, with an overlay on it. */
export function worktreeAt(root: string, overlay: Overlay): Worktree {
  const textOnDisk = remembered((path) => textIn(root, path));
  const isOnDisk = remembered((path) => statIn(root, path)?.isFile() ?? false);
  return {
    read: (path) => (overlay.has(path) ? (overlay.get(path) ?? null) : textOnDisk(path)),
    exists: (path) => (overlay.has(path) ? overlay.get(path) !== null : isOnDisk(path)),
    list: remembered((folder) => {
      const stored = listFolder(`${root}/${folder}`).map((name) => (folder === '.' ? name : `${folder}/${name}`));
      const paths = new Set([...stored, ...[...overlay.keys()].filter((path) => posix.dirname(path) === folder)]);
      return [...paths].filter((path) => overlay.get(path) !== null).sort();
    }),
  };
}
