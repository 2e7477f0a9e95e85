import { InputError } from '../../base/errors/errors.ts';
import { cached } from '../../base/memo.ts';
import { listed, oneLine } from '../../base/text/printable.ts';
import { dependentsOf, targetOf } from '../../parse/graph/dependents.ts';
import { isDefault, type SourceView } from '../../parse/graph/view.ts';
import { ALL } from '../../parse/languages/outline.ts';
import type { CodeGraph } from './code-graph.ts';
import type { ViewSource } from './source.ts';

/** A default export is known to people by the name that its file gives it, if it has one. */
export function ownName({ worktree }: CodeGraph, path: string, symbol: string): string {
  const local = isDefault(path, symbol) && worktree?.reading(path)?.outline?.exports.get(symbol)?.local;
  return local && /^[\p{L}$_]\S*$/u.test(local) ? local : symbol;
}

/** A member is drawn as the export that has it. `users` are the files that use the member itself. */
export interface MapMember {
  owner: string;
  users: string[];
}

function requireMember(view: SourceView, path: string, owner: string, member: string): void {
  const found = view.lookup(path, owner);
  if (typeof found !== 'object') return;
  const { members, open, partial, bases = [] } = found.declaration.shape();
  const names = [...members.keys()].map((name) => name.replace(/^.* /, ''));
  // It may also have members that its declaration does not list.
  if (names.includes(member) || open || partial || bases.length > 0) return;
  throw new InputError(
    `${oneLine(found.outline.exports.get(owner)?.local ?? owner)} has no member ${oneLine(member)}`,
    `It has ${listed(names, 8) || 'none'}.`,
  );
}

const kept = new WeakMap<CodeGraph, Map<string, string[]>>();

/** The exports that a selected file and symbol stand for. Throws if there is no such thing, which is not the same as no users. */
export function selectedSymbol(
  { project }: ViewSource,
  graph: CodeGraph,
  path: string,
  symbol?: string,
): { names: string[]; member?: MapMember } {
  const { files, worktree, into, outOf } = graph;
  if (!files.includes(path))
    throw new InputError(`the index has no file ${oneLine(path)}`, 'Search for it by a part of its name.');
  if (symbol === undefined) return { names: [ALL] };
  if (!worktree) {
    if (
      into.get(path)?.some((edge) => edge.symbol === symbol) ||
      outOf.get(path)?.some(({ via }) => via.includes(symbol))
    )
      return { names: [symbol] };
    throw new InputError(
      `this copy's index does not have ${oneLine(symbol)} in ${oneLine(path)}`,
      'A copy lacks the source, so it knows only the names that are imported.',
    );
  }
  const { names, member } = targetOf(worktree, path, symbol);
  const [owner] = names;
  if (member === undefined || owner === undefined) return { names };
  requireMember(worktree, path, owner, member);
  const users = cached(
    cached(kept, graph, () => new Map()),
    `${path}#${symbol}`,
    () => [...new Set(dependentsOf(project, path, symbol).dependents.map((use) => use.path))],
  );
  return { names, member: { owner: ownName(graph, path, owner), users } };
}
