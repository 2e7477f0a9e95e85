import { dirname, join, sep } from 'node:path';
import { inside, realEntry, realPath } from '../../base/repo/paths.ts';
import { nameOf } from '../../base/repo/place.ts';
import { checkoutAt } from '../../base/repo/project.ts';
import { readText, statOf } from '../../base/state/disk.ts';
import { oneLine } from '../../base/text/printable.ts';
import type { FileTarget } from '../../parse/shell/core/effect.ts';
import type { Context } from '../../record/model/context.ts';
import { expand, folderBeforeWildcard } from './disk.ts';
import { ask, deny, type Ruling } from './ruling.ts';

const HISTORY = /^(HEAD|packed-refs|(objects|refs|reftable)(\/.*)?)$/i;
/** Locks, what an interrupted git left behind, and what git works out or fetches again. */
const REPLACEABLE =
  /\.(lock|keep|bitmap|rev)$|\/(tmp_|\.tmp-|incoming-|multi-pack-index|\.DS_Store)|^objects\/info\/(?!alternates)|^refs\/(remotes|original|prefetch|bisect)(\/|$)/i;

/** Whether a path within a git folder holds commits, or the names by which they are found. */
export const isHistory = (name: string): boolean => HISTORY.test(name) && !REPLACEABLE.test(name);

/** Whether this repository, or one of its worktrees, is broken once a real path is gone. */
function isVital(commonDir: string, path: string, recursive: boolean): boolean {
  const name = inside(commonDir, path);
  if (name === null || name === '') {
    const isPointer = /[\\/]\.git$/i.test(path) && checkoutAt(dirname(path))?.commonDir === commonDir;
    return (recursive && inside(path, commonDir) !== null) || (isPointer && !statOf(path)?.isDirectory());
  }
  const [, worktree, rest = ''] = /^worktrees(?:$|\/([^/]+)\/?(.*))/i.exec(name) ?? [];
  if (!/^worktrees(\/|$)/i.test(name)) return isHistory(name);
  // The folder of a worktree that is gone is what `git worktree prune` removes.
  const folders = expand({ path: join(commonDir, 'worktrees', worktree ?? '*'), glob: !worktree, action: 'delete' });
  const inUse = (folder: string): boolean => {
    const pointer = readText(join(folder, 'gitdir'))?.trim();
    return !!pointer && !!statOf(pointer.startsWith('.') ? join(folder, pointer) : pointer);
  };
  return (rest === '' || isHistory(rest) || /^(gitdir|commondir)$/.test(rest)) && folders.some(inUse);
}

/** What a target stands for. A shell's pattern leaves `.git` out, but a search such as `find` goes through it. */
function pathsOf(commonDir: string, file: FileTarget): string[] {
  const { path, glob, search, through } = file;
  if (!glob) return [through || file.action === 'write' ? realPath(path) : realEntry(path)];
  const spelled = folderBeforeWildcard(path);
  const folder = realPath(spelled);
  const above = inside(folder, commonDir) !== null;
  if (!above && path.includes('**') && inside(commonDir, folder) === null) return [];
  if (!search) return expand(file).map(realEntry);
  const tail = path.slice(spelled.length + 1).replace(/^\*\*[\\/]/, '');
  const inner = above && path.includes('**') ? expand({ ...file, path: join(commonDir, '**', tail) }) : [];
  const own = expand(above ? { ...file, path: join(dirname(commonDir), tail) } : file, true).map(realEntry);
  return [...own, ...inner].filter(
    (found) =>
      (inside(folder, found)?.split('/').length ?? Number.POSITIVE_INFINITY) <= search.depth &&
      (search.folders === undefined || search.folders === statOf(found)?.isDirectory()),
  );
}

/** Deleting the repository's git folder, or the objects and refs in it. The checkpoints are in there too. */
export function historyRulings({ project }: Context, file: FileTarget): Ruling[] {
  const commonDir = project.git?.commonDir;
  if (commonDir === undefined || file.fate !== 'destroyed') return [];
  // `.git/$name` may well be a lock.
  if (file.guessed && !file.path.startsWith(join(commonDir, 'objects') + sep)) return [];
  const lost = pathsOf(commonDir, file).find((path) => isVital(commonDir, path, file.recursive === true));
  if (lost === undefined) return [];
  const name = oneLine(nameOf(project, lost));
  if (file.search?.sure === false)
    return [
      ask('files.wipe', `the search goes through git's own folder, and may delete history there, such as ${name}`),
    ];
  const next = file.search
    ? 'Leave `.git` out of the search.'
    : 'Use git to remove a branch or a worktree. Only the person may delete the history itself.';
  return [deny('files.wipe', `deleting ${name} would destroy git history, which no checkpoint holds`, next)];
}
