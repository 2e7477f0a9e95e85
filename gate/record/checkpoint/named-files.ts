import { join, posix } from 'node:path';
import { ignoredEntries } from '../../base/repo/git/files.ts';
import { findPattern } from '../../base/repo/patterns.ts';
import type { Project } from '../../base/repo/project.ts';
import { listFolder, statOf } from '../../base/state/disk.ts';
import { CAPS, isRegenerated } from './caps.ts';

/** A path in the worktree that a command writes or deletes. */
export interface NamedPath {
  path: string;
  glob: boolean;
}

/** A build's output is worth saving only while that is quick. */
const MAX_REGENERATED_FILES = 200;

export interface FoundFiles {
  files: string[];
  /** Folders that were left out, with the reason. */
  skipped: string[];
}

/** Adds what is at or under a path. False if that took `found` past the limit. */
function collect(root: string, path: string, limit: number, found: FoundFiles): boolean {
  if (!statOf(join(root, path))?.isDirectory()) return found.files.push(path) <= limit;
  if (path !== '' && statOf(join(root, path, '.git'))) {
    found.skipped.push(`${path}/ (a nested repository)`);
    return true;
  }
  return listFolder(join(root, path)).every((name) => {
    const child = posix.join(path, name);
    if (isRegenerated(path) || !isRegenerated(`${child}/`)) return collect(root, child, limit, found);
    gather(root, child, found);
    return true;
  });
}

function gather(root: string, path: string, found: FoundFiles): void {
  const regenerated = isRegenerated(`${path}/`);
  const part: FoundFiles = { files: [], skipped: [] };
  const whole = collect(root, path, regenerated ? MAX_REGENERATED_FILES : CAPS.newFiles, part);
  if (whole || !regenerated) found.files = found.files.concat(part.files);
  found.skipped.push(
    ...part.skipped,
    ...(whole ? [] : [`${path || '.'}/ (${regenerated ? 'a build or install makes it again' : 'too many files'})`]),
  );
}

const literalStart = ({ path, glob }: NamedPath): string => (glob ? path.replace(/(^|\/)[^/]*[*?[{(].*$/s, '') : path);

/** The ignored files and folders that no build makes again. */
export const ignoredData = ({ root, git: checkout }: Project): NamedPath[] =>
  (checkout ? ignoredEntries(root) : []).filter((path) => !isRegenerated(path)).map((path) => ({ path, glob: false }));

/** The files that a command names and that git would not notice: ignored ones, or outside git, all of them. */
export function namedFiles({ root, git: checkout }: Project, named: NamedPath[]): FoundFiles {
  const wide = named.filter(({ path, glob }) => glob || statOf(join(root, path))?.isDirectory());
  const found: FoundFiles = {
    files: named.filter((target) => !wide.includes(target)).map(({ path }) => path),
    skipped: [],
  };
  if (wide.length === 0) return found;

  const starts = [...new Set(wide.map(literalStart))];
  // With a path to match, git leaves out an ignored folder's contents, or the folder itself, so it is asked for them all.
  const ignored = checkout ? ignoredEntries(root) : [''];
  const within = (outer: string, inner: string): boolean =>
    outer === '' || inner === outer || inner.startsWith(`${outer}/`);
  const tops = new Set(
    starts.flatMap((start) =>
      ignored.flatMap((path) => (within(start, path) ? [path] : within(path, start) ? [start] : [])),
    ),
  );
  const patterns = wide.map(({ path }) => path || '**');
  const deep = wide.some(({ path, glob }) => glob && /[*?[{(].*\//s.test(path));
  const matching: FoundFiles = { files: [], skipped: [] };
  for (const top of tops) if (deep || starts.includes(top) || findPattern(patterns, top)) gather(root, top, matching);
  return {
    files: [...found.files, ...matching.files.filter((path) => findPattern(patterns, path))],
    skipped: matching.skipped,
  };
}
