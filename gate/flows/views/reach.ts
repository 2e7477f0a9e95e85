import { radiusOf } from '../../parse/graph/radius.ts';
import { usersOf } from '../../parse/graph/users.ts';
import type { SourceView } from '../../parse/graph/view.ts';
import { ALL } from '../../parse/languages/outline.ts';
import type { CodeGraph } from './code-graph.ts';
import type { Edge } from './edges.ts';

/** Some symbols of each of some files. ALL stands for every one. */
export type Symbols = Map<string, Set<string>>;

export function include(symbols: Symbols, path: string, names: string[]): void {
  symbols.set(path, new Set([...(symbols.get(path) ?? []), ...names]));
}

export const covers = (names: Set<string> | undefined, symbol: string): boolean =>
  names !== undefined && (names.has(ALL) || symbol === ALL || names.has(symbol));

/** The files that depend on some symbols, each with its number of steps away, and the edges by which they do. */
interface ChangeReach {
  steps: Map<string, number>;
  edges: Set<Edge>;
}

function alongEdges({ into }: CodeGraph, start: Symbols): ChangeReach {
  const reach: ChangeReach = { steps: new Map(), edges: new Set() };
  for (let [reached, depth] = [start, 1]; reached.size > 0; depth++) {
    const next: Symbols = new Map();
    for (const [path, names] of reached) {
      for (const edge of into.get(path) ?? []) {
        if (reach.edges.has(edge) || !covers(names, edge.symbol)) continue;
        reach.edges.add(edge);
        if (!reach.steps.has(edge.from)) reach.steps.set(edge.from, depth);
        if (edge.via.length > 0) include(next, edge.from, edge.via);
      }
    }
    reached = next;
  }
  return reach;
}

/** The blast radius, as `gate dependents` and an assessment count it. */
function blastRadius(view: SourceView, start: Symbols): ChangeReach['steps'] {
  const uses = [...start].flatMap(([path, names]) => {
    const wanted = names.has(ALL) ? [...view.exportedNames(path), ALL] : [...names];
    const { bundled, extended } = view.reading(path)?.outline ?? {};
    return usersOf(view, path, wanted, { bundled, extended, implied: true }).uses;
  });
  return radiusOf(view, '', uses, Number.POSITIVE_INFINITY).files;
}

const kept = new WeakMap<CodeGraph, { key: string; reach: ChangeReach }>();

/** A copy has only the edges to go by, which leave out the files that merely pass a symbol on. */
export function changeReachOf(graph: CodeGraph, touched: Symbols): ChangeReach {
  const start: Symbols = new Map([...touched].filter(([path]) => graph.files.includes(path)));
  const key = JSON.stringify([...start].map(([path, names]) => [path, ...names]));
  const last = kept.get(graph);
  if (last?.key === key) return last.reach;
  const drawn = alongEdges(graph, start);
  const steps = graph.worktree ? blastRadius(graph.worktree, start) : drawn.steps;
  const edges = new Set([...drawn.edges].filter(({ from }) => steps.has(from)));
  for (const path of start.keys()) steps.delete(path);
  kept.set(graph, { key, reach: { steps, edges } });
  return { steps, edges };
}
