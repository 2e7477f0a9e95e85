import { timeLeft } from '../../base/errors/deadline.ts';
import { Fault } from '../../base/errors/errors.ts';
import type { Project } from '../../base/repo/project.ts';
import { count } from '../../base/text/printable.ts';
import { listPaths, statIn, textIn } from '../graph/files.ts';
import type { Overlay } from '../graph/worktree.ts';
import { MAX_FILE_BYTES } from './removed.ts';
import { familyOf, isCode } from './text-kind.ts';

const MAX_FILES = 10_000;
const MAX_BYTES = 64 * 2 ** 20;
/** In the hook, where an agent waits. A person at the CLI gets the same answer on every machine. */
const HOOK_MS = 2000;

/** The files that share the most folders with one of `origins` come first. */
function nearestFirst(paths: string[], origins: string[]): string[] {
  const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  const near = new Set(origins.flatMap(foldersOf));
  const closeness = (path: string): number =>
    origins.includes(path) ? Number.MAX_SAFE_INTEGER : foldersOf(path).filter((folder) => near.has(folder)).length;
  return paths
    .map((path) => ({ path, rank: closeness(path) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ path }) => path);
}

/** Gives `visit` the texts of the worktree, the nearest to `origins` first. It returns why some were left out, if any were. */
export function scanWorktree(
  project: Project,
  overlay: Overlay,
  origins: string[],
  visit: (path: string, family: string, text: string) => void,
): string | undefined {
  const end = Date.now() + (Number.isFinite(timeLeft()) ? Math.min(HOOK_MS, timeLeft() / 2) : timeLeft());
  let listed: string[];
  try {
    listed = listPaths(project);
  } catch (error) {
    if (error instanceof Fault) return `the search stopped, since ${error.message}`;
    throw error;
  }
  const paths = nearestFirst([...new Set([...overlay.keys(), ...listed])].filter(familyOf), origins);
  let [bytes, large] = [0, 0];
  for (const [done, path] of paths.entries()) {
    if (done === MAX_FILES || bytes > MAX_BYTES || Date.now() > end)
      return `the search stopped after the nearest ${done} of ${paths.length} files`;
    const family = familyOf(path) ?? '';
    const stat = overlay.has(path) ? null : statIn(project.root, path);
    if ((stat?.size ?? overlay.get(path)?.length ?? 0) > MAX_FILE_BYTES) {
      large += Number(isCode(family));
      continue;
    }
    const text = stat ? textIn(project.root, path, stat) : overlay.get(path);
    bytes += text?.length ?? 0;
    if (text) visit(path, family, text);
  }
  return large > 0 ? `the search left out ${count(large, 'source file')} of over 1 MiB` : undefined;
}
