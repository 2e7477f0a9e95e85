import type { Project } from '../../base/repo/project.ts';
import type { DefinedName } from '../../parse/names/definitions.ts';
import { type NameSearch, searchNames, symbolOf } from '../../parse/names/search.ts';
import type { Leftovers } from '../../record/model/evidence.ts';
import { readRemoved, updateObligations } from '../../record/session/obligation-store.ts';

const MAX_KEPT = 100;

/** Keeps the names that a change removes and leaves in the text, to be looked for again at Stop. */
export function noteRemoved(project: Project, session: string, names: Leftovers['names']): void {
  if (names.length === 0) return;
  const { root } = project;
  const fresh = names.map((name) => ({
    root,
    path: name.path,
    symbol: symbolOf(name),
    paths: name.users,
    hidden: name.hidden,
  }));
  updateObligations(project, session, (stored) => {
    const all = [...(stored.removed ?? []), ...fresh];
    const distinct = new Map(all.map((one) => [`${one.root}/${one.path}#${one.symbol}`, one]));
    stored.removed = [...distinct.values()].slice(-MAX_KEPT);
  });
}

/** Where the disk still has the names that the session removed. One that is gone from it, or is back, is forgotten. */
export function stillMentioned(project: Project, session: string): Pick<NameSearch, 'places' | 'stopped'> {
  const kept = readRemoved(project, session).filter(({ root }) => root === project.root);
  if (kept.length === 0) return { places: [], stopped: [] };
  const names = kept.map(({ path, symbol, hidden }): DefinedName => {
    const [name = '', owner] = symbol.split('.').reverse();
    return { name, path, owner, hidden };
  });
  const skips = (name: DefinedName, path: string): boolean => !kept[names.indexOf(name)]?.paths.includes(path);
  const found = searchNames(project, new Map(), names, { skips });
  const closed = new Set(kept.map(({ symbol }) => symbol));
  for (const { symbol } of found.places) closed.delete(symbol);
  if (closed.size > 0)
    updateObligations(project, session, (stored) => {
      stored.removed = stored.removed?.filter(({ root, symbol }) => root !== project.root || !closed.has(symbol));
    });
  return found;
}
