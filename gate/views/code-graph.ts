import { withIndex } from '../graph/open.ts';
import { DamagedIndex, Store } from '../graph/store.ts';
import { View } from '../graph/view.ts';
import { ALL } from '../languages/language.ts';
import { type Edge, edgesIn, grouped } from './edges.ts';
import { refresh, type Source } from './source.ts';

/** While an agent works, the graph is worked out again for no more than a tenth of the time. */
const REST_PER_MS = 9;
const MAX_AGE_MS = 60_000;

export interface CodeGraph {
  files: string[];
  /** By the file that is used, and by the file that uses. */
  into: Map<string, Edge[]>;
  outOf: Map<string, Edge[]>;
  /** Why there is no graph, or why it may be incomplete. */
  missing?: string;
}

function graphOf(store: Store | null, root: string, missing?: string): CodeGraph {
  const files =
    store
      ?.all('keys')
      .map(([path]) => path)
      .sort() ?? [];
  const view = new View(root);
  view.use(store);
  const edges = store ? edgesIn(store, files, view) : [];
  return { files, into: grouped(edges, ({ to }) => [to]), outOf: grouped(edges, ({ from }) => [from]), missing };
}

function read({ project, copy }: Source): CodeGraph {
  const fresh = { touched: [], supplied: [], thorough: true };
  // The state is dry, so what this brings up to date stays in memory.
  if (!copy) return withIndex(project, fresh, ({ store, missing }) => graphOf(store, project.root, missing));
  try {
    const store = Store.open(project);
    return graphOf(store, project.root, store ? undefined : 'this copy has no index that this version of gate reads');
  } catch (error) {
    if (!(error instanceof DamagedIndex)) throw error;
    return graphOf(null, project.root, "this copy's index is damaged");
  }
}

const kept = new WeakMap<Source, { graph: CodeGraph; revision: string; made: number; cost: number }>();

/** Who uses what, in the whole repository. `behind` says that it may be out of date, and is worth asking for again. */
export function codeGraph(source: Source): { graph: CodeGraph; behind: boolean } {
  const [last, revision, start] = [kept.get(source), refresh(source), Date.now()];
  if (last?.revision === revision && start - last.made < MAX_AGE_MS) return { graph: last.graph, behind: false };
  if (last && start - last.made < last.cost * REST_PER_MS) return { graph: last.graph, behind: true };
  const graph = read(source);
  kept.set(source, { graph, revision, made: Date.now(), cost: Date.now() - start });
  return { graph, behind: false };
}

/** Some symbols of each of some files. ALL stands for every one. */
export type Symbols = Map<string, Set<string>>;

export function include(symbols: Symbols, path: string, names: string[]): void {
  symbols.set(path, new Set([...(symbols.get(path) ?? []), ...names]));
}

export const covers = (names: Set<string> | undefined, symbol: string): boolean =>
  names !== undefined && (names.has(ALL) || symbol === ALL || names.has(symbol));

/** The files that depend on these symbols, each with its number of steps away, and the uses by which they do. */
export function dependentsIn({ into }: CodeGraph, start: Symbols): { steps: Map<string, number>; edges: Set<Edge> } {
  const steps = new Map<string, number>();
  const edges = new Set<Edge>();
  for (let [reached, depth] = [start, 1]; reached.size > 0; depth++) {
    const next: Symbols = new Map();
    for (const [path, names] of reached) {
      for (const edge of into.get(path) ?? []) {
        if (edges.has(edge) || !covers(names, edge.symbol)) continue;
        edges.add(edge);
        if (!start.has(edge.from) && !steps.has(edge.from)) steps.set(edge.from, depth);
        if (edge.via.length > 0) include(next, edge.from, edge.via);
      }
    }
    reached = next;
  }
  return { steps, edges };
}
