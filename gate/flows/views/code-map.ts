import { grouped } from '../../base/grouped.ts';
import { isTest } from '../../base/repo/file-kind.ts';
import { ALL } from '../../parse/languages/outline.ts';
import { type CodeGraph, codeGraph } from './code-graph.ts';
import { type Edge, fanIn } from './edges.ts';
import { type MapMatch, searchMap } from './map-search.ts';
import { type MapMember, ownName } from './map-symbol.ts';
import { changeReachOf, covers, include, type Symbols } from './reach.ts';
import type { ViewSource } from './source.ts';
import { type MapSelection, touchedBy } from './touched.ts';

const SYMBOLS_PER_FILE = 4;
const MAX_LIT_SYMBOLS = 8;

/** `touched` by the selection, `broken` by it, or `dependent` on it. */
type Light = 'touched' | 'broken' | 'dependent';

interface MapSymbol {
  name: string;
  /** How many files use it. */
  fan_in: number;
  light?: Light;
}

export interface MapFile {
  path: string;
  fan_in: number;
  test: boolean;
  light?: Light;
  /** How many uses lie between it and the selection. */
  steps?: number;
  symbols: MapSymbol[];
  /** How many more of its symbols are used. */
  more: number;
}

/** An end with no symbol is the file itself: its top-level code, or a symbol that is not drawn. */
export interface MapEdge {
  from: [path: string, symbol?: string];
  to: [path: string, symbol?: string];
  lit: boolean;
}

export interface CodeMap {
  files: MapFile[];
  edges: MapEdge[];
  indexed: number;
  /** How many files there are to draw, at any limit. */
  drawable: number;
  /** With a selection. `unmapped` are the touched files that the index does not have, or that are hidden tests. */
  reach?: { touched: number; dependents: number; tests: number; unmapped: string[]; member?: MapMember };
  /** Why the selected file or symbol is not one that the map knows. */
  unknown?: string;
  matches?: MapMatch[];
  missing?: string;
  behind: boolean;
}

interface MapOptions extends MapSelection {
  tests?: boolean;
  search?: string;
  limit?: number;
}

function usedSymbols(edges: Edge[]): MapSymbol[] {
  return [...grouped(edges, ({ symbol }) => (symbol === ALL ? [] : [symbol]))]
    .map(([name, uses]) => ({ name, fan_in: fanIn(uses) }))
    .sort((a, b) => b.fan_in - a.fan_in || (a.name < b.name ? -1 : 1));
}

function edgesAmong({ outOf }: CodeGraph, files: MapFile[], lit: Set<Edge>): MapEdge[] {
  const drawn = new Map(files.map(({ path, symbols }) => [path, symbols.map(({ name }) => name)]));
  const edges = new Map<string, MapEdge>();
  for (const edge of files.flatMap(({ path }) => outOf.get(path) ?? [])) {
    const { from, via, to, symbol } = edge;
    if (!drawn.has(to)) continue;
    const users = via.filter((name) => drawn.get(from)?.includes(name));
    for (const user of users.length > 0 ? users : [undefined]) {
      const ends: Pick<MapEdge, 'from' | 'to'> = {
        from: user ? [from, user] : [from],
        to: drawn.get(to)?.includes(symbol) ? [to, symbol] : [to],
      };
      const key = JSON.stringify(ends);
      edges.set(key, { ...ends, lit: lit.has(edge) || edges.get(key)?.lit === true });
    }
  }
  return [...edges.values()];
}

/** The most used files with their most used symbols or, with a selection, what it touched and what depends on that. */
export function codeMap(source: ViewSource, options: MapOptions = {}): CodeMap {
  const { tests = false, limit = 24 } = options;
  const { graph, behind } = codeGraph(source);
  const visible = new Set(graph.files.filter((path) => tests || !isTest(path) || path === options.path));
  const isShown = ({ from, test }: Edge): boolean => visible.has(from) && (tests || !test);
  const usesOf = (path: string): Edge[] => (graph.into.get(path) ?? []).filter(isShown);
  const { selected, unknown } = touchedBy(source, graph, options);
  const { touched = new Map(), broken = new Set() } = selected ?? {};
  const { steps, edges: lit } = changeReachOf(graph, touched);
  const affected: Symbols = new Map();
  for (const { from, via } of lit) include(affected, from, via);

  const lightOf = (path: string): Light | undefined =>
    touched.has(path) ? 'touched' : broken.has(path) ? 'broken' : steps.has(path) ? 'dependent' : undefined;
  const distance = (path: string): number =>
    touched.has(path) ? 0 : broken.has(path) ? 0.5 : (steps.get(path) ?? 1e6);
  const ranked = [...visible]
    .map((path) => ({
      path,
      fan_in: fanIn(usesOf(path)),
      light: lightOf(path),
      uses: graph.outOf.get(path)?.length ?? 0,
    }))
    .filter(({ fan_in, light, uses }) => fan_in > 0 || uses > 0 || (light && light !== 'dependent'))
    .sort((a, b) => distance(a.path) - distance(b.path) || b.fan_in - a.fan_in || b.uses - a.uses);

  const files = ranked.slice(0, limit).map(({ path, fan_in, light }): MapFile => {
    const used = usedSymbols(usesOf(path));
    const names: Set<string> | undefined = light === 'touched' ? touched.get(path) : affected.get(path);
    const unused = [...(names ?? [])].filter((name) => name !== ALL && !used.some((one) => one.name === name));
    const all = [...used, ...unused.map((name) => ({ name, fan_in: 0 }))];
    const bright = all
      .filter(({ name }) => covers(names, name))
      .slice(0, light === 'touched' ? MAX_LIT_SYMBOLS : SYMBOLS_PER_FILE);
    const rest = used.filter((one) => !bright.includes(one)).slice(0, Math.max(0, SYMBOLS_PER_FILE - bright.length));
    const symbols = [...bright.map((one) => ({ ...one, light })), ...rest];
    return {
      path,
      fan_in,
      test: isTest(path),
      light,
      steps: steps.get(path),
      symbols,
      more: all.length - symbols.length,
    };
  });

  const dependents = [...steps.keys()];
  const named = ([path, symbol]: MapEdge['to']): MapEdge['to'] =>
    symbol ? [path, ownName(graph, path, symbol)] : [path];
  return {
    files: files.map((file) => ({
      ...file,
      symbols: file.symbols.map((one) => ({ ...one, name: ownName(graph, file.path, one.name) })),
    })),
    edges: edgesAmong(graph, files, lit).map(({ from, to, lit }) => ({ from: named(from), to: named(to), lit })),
    indexed: graph.files.length,
    drawable: ranked.length,
    reach: selected
      ? {
          touched: touched.size,
          dependents: dependents.length,
          tests: dependents.filter(isTest).length,
          unmapped: [...touched.keys()].filter((path) => !visible.has(path)),
          member: selected.member,
        }
      : undefined,
    unknown,
    matches: options.search?.trim() ? searchMap(graph, [...visible], isShown, options.search) : undefined,
    missing: graph.missing,
    behind,
  };
}
