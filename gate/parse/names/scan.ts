import { posix } from 'node:path';
import { timeLeft } from '../../base/errors/deadline.ts';
import { Fault } from '../../base/errors/errors.ts';
import { remembered } from '../../base/memo.ts';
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

/** Starts the clock for one step of a search, and gives a test of whether its time is up. */
export function searchClock(): () => boolean {
  const end = Date.now() + (Number.isFinite(timeLeft()) ? Math.min(HOOK_MS, timeLeft() / 2) : timeLeft());
  return () => Date.now() > end;
}

/** The files that share the most folders with one of `origins` come first. */
function nearestFirst(paths: string[], origins: string[]): string[] {
  const near = [...new Set(origins.map((path) => `${posix.dirname(path)}/`))];
  const closeness = remembered((folder): number => {
    if (near.some((origin) => origin.startsWith(`${folder}/`))) return folder.split('/').length;
    return folder.includes('/') ? closeness(folder.slice(0, folder.lastIndexOf('/'))) : 0;
  });
  const ranks: string[][] = [];
  for (const path of paths) {
    const rank = closeness(path.slice(0, Math.max(0, path.lastIndexOf('/'))));
    ranks[rank] ??= [];
    ranks[rank].push(path);
  }
  return [...new Set([...origins, ...ranks.reverse().flat()])];
}

/** Gives `visit` the texts of the worktree, the nearest to `origins` first. It returns why some were left out, if any were. */
export function scanWorktree(
  project: Project,
  overlay: Overlay,
  origins: string[],
  visit: (path: string, family: string, text: string) => void,
): string | undefined {
  let listed: string[];
  try {
    listed = listPaths(project);
  } catch (error) {
    if (error instanceof Fault) return `the search stopped, since ${error.message}`;
    throw error;
  }
  const paths = nearestFirst([...overlay.keys(), ...listed.filter((path) => /[^/]$/.test(path))], origins);
  const isLate = searchClock();
  let [done, bytes, large] = [0, 0, 0];
  for (const path of paths) {
    const family = familyOf(path);
    if (!family) continue;
    if (done === MAX_FILES || bytes > MAX_BYTES || isLate())
      return `the search stopped after the nearest ${done} of ${paths.length} files`;
    done++;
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
