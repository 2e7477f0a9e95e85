import { join, parse, sep } from 'node:path';
import { isMarkedAsOutput } from '../../base/repo/build-output.ts';
import { entriesOf } from '../../base/repo/walk.ts';
import { statOf } from '../../base/state/disk.ts';
import type { FileTarget } from '../../parse/shell/core/effect.ts';

const MAX_ENTRIES = 50_000;

const isWild = (part: string): boolean => /[*?[]|[+@!]\(/.test(part);

/** An extended pattern such as `!(keep)` is taken to match everything. Case is ignored, as some file systems do. */
function matcher(part: string): (name: string) => boolean {
  const source = part
    .replace(/[+@!?*]\([^)]*\)/g, '*')
    .replace(/\[[!^]?[\w.-]+\]|\*+|\W/g, (text) =>
      text[0] === '*' ? '.*' : text === '?' ? '.' : text.length > 1 ? text.replace('[!', '[^') : `\\${text}`,
    );
  try {
    const pattern = new RegExp(`^${source.split('.*').length > 5 ? '.*' : source}$`, 'is');
    return (name) => name === part || pattern.test(name);
  } catch {
    return () => true;
  }
}

/** The folder above a pattern's first wildcard. */
export function folderBeforeWildcard(pattern: string): string {
  const parts = pattern.split(sep);
  const wild = parts.findIndex(isWild);
  return wild === -1 ? pattern : parts.slice(0, wild).join(sep) || sep;
}

/** The paths that a target stands for just now. `**` goes down as `find` does, but not into installed packages or caches. */
export function expand({ path, glob, guessed }: FileTarget, everyName = false): string[] {
  if (!glob) return [path];
  const { root } = parse(path);
  const hidden = guessed === true || path.includes('**');
  let seen = 0;
  const below = (folder: string): string[] => {
    const folders = seen++ > MAX_ENTRIES ? [] : entriesOf(folder).filter(({ isFolder }) => isFolder);
    const entered = folders.filter(({ name }) => name !== '.git' && !isMarkedAsOutput(join(folder, name)));
    return [folder, ...entered.flatMap(({ name }) => below(join(folder, name)))];
  };
  let paths = [root];
  for (const part of path.slice(root.length).split(sep)) {
    const matches = matcher(part);
    const shown = (name: string): boolean =>
      everyName || !name.startsWith('.') || part.startsWith('.') || (hidden && name !== '.git');
    const children = (folder: string): string[] =>
      entriesOf(folder).flatMap(({ name }) => (shown(name) && matches(name) ? join(folder, name) : []));
    paths =
      part === '**' ? paths.flatMap(below) : isWild(part) ? paths.flatMap(children) : paths.map((at) => join(at, part));
  }
  return paths.filter((found) => statOf(found));
}
