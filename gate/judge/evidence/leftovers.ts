import type { Change } from '../../base/repo/change.ts';
import { isComponent } from '../../base/repo/file-kind.ts';
import type { Project } from '../../base/repo/project.ts';
import { decodeText } from '../../base/text/decode.ts';
import type { Break } from '../../parse/graph/break.ts';
import { inOrder } from '../../parse/graph/dependents.ts';
import type { DefinedName } from '../../parse/names/definitions.ts';
import { removedNames } from '../../parse/names/removed.ts';
import { searchNames, symbolOf } from '../../parse/names/search.ts';
import { familyOf } from '../../parse/names/text-kind.ts';
import type { Impact, Leftovers } from '../../record/model/evidence.ts';

/** One place for each line on which there is no known break. */
export function besides(places: Break[], known: Break[]): Break[] {
  const lines = new Set(known.map(({ path, line }) => `${path}:${line}`));
  return inOrder(places).filter(({ path, line }) => lines.size < lines.add(`${path}:${line}`).size);
}

/** The index knows better what a top-level name means in its own file and in those that import it, but not in their templates. */
function isJudged({ path, owner }: DefinedName, user: string, impacts: Impact[]): boolean {
  const impact = impacts.find((found) => found.path === path);
  if (owner || !impact || impact.kind === 'unknown' || isComponent(user)) return false;
  return user === path || impact.users.slice(0, impact.fanIn).includes(user);
}

/**
 * Where the worktree's text will still have the names that these changes remove, beyond what the index has found. Without such
 * a name, nothing is read.
 */
export function leftoversOf(project: Project, changes: Change[], impacts: Impact[]): Leftovers | undefined {
  const removed = removedNames(changes);
  if (removed.length === 0) return undefined;
  const searched = changes.filter(({ path }) => familyOf(path));
  const overlay = new Map(searched.map(({ path, after }) => [path, after && decodeText(after)]));
  const found = searchNames(project, overlay, removed, { skips: (name, user) => isJudged(name, user, impacts) });
  const breaks = impacts.flatMap((impact) => impact.breaks);
  const places = besides(found.places, breaks);
  // The index has read the changed files themselves, and a file with a break is named already.
  const known = new Set([...impacts, ...breaks].map(({ path }) => path));
  const undecided = found.undecided
    .map(({ symbol, paths }) => ({ symbol, paths: paths.filter((path) => !known.has(path)) }))
    .filter(({ paths }) => paths.length > 0);
  const names = removed.flatMap((name) => {
    const users = new Set(places.flatMap(({ symbol, path }) => (symbol === symbolOf(name) ? path : [])));
    return users.size > 0 ? { ...name, users: [...users] } : [];
  });
  return { ...found, places, undecided, names };
}
