import { isTest } from '../../base/repo/file-kind.ts';
import { ALL } from '../../parse/languages/outline.ts';
import { type CodeGraph, codeGraph } from './code-graph.ts';
import { type Edge, grouped } from './edges.ts';
import { changeReachOf, covers, include, type Symbols } from './reach.ts';
import type { ViewSource } from './source.ts';
import { type MapSelection, touchedBy } from './touched.ts';

const SYMBOLS_PER_FILE = 4;
const MAX_LIT_SYMBOLS = 8;
const MAX_MATCHES = 30;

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
  reach?: { touched: number; dependents: number; tests: number; unmapped: string[] };
  matches?: { path: string; symbol?: string; fan_in: number }[];
  missing?: string;
  behind: boolean;
}

interface MapOptions extends MapSelection {
  tests?: boolean;
  search?: string;
  limit?: number;
}

const fanIn = (edges: Edge[]): number => new Set(edges.map(({ from }) => from)).size;

function usedSymbols(edges: Edge[]): MapSymbol[] {
  return [...grouped(edges, ({ symbol }) => (symbol === ALL ? [] : [symbol]))]
    .map(([name, uses]) => ({ name, fan_in: fanIn(uses) }))
    .sort((a, b) => b.fan_in - a.fan_in || (a.name < b.name ? -1 : 1));
}

/** Files and symbols whose names have every word, exact names first and then the most used. */
function search(files: string[], usesOf: (path: string) => Edge[], text: string): CodeMap['matches'] {
  const words = text
    .toLowerCase()
    .split(/[\s#]+/)
    .filter(Boolean);
  const has = (name: string): boolean => words.every((word) => name.toLowerCase().includes(word));
  const isExact = ({ symbol }: { symbol?: string }): number => Number(words.includes(symbol?.toLowerCase() ?? ''));
  return files
    .flatMap(
      (path): NonNullable<CodeMap['matches']> => [
        ...(has(path) ? [{ path, fan_in: fanIn(usesOf(path)) }] : []),
        ...usedSymbols(usesOf(path))
          .filter(({ name }) => has(`${path} ${name}`) && words.some((word) => name.toLowerCase().includes(word)))
          .map(({ name, fan_in }) => ({ path, symbol: name, fan_in })),
      ],
    )
    .sort((a, b) => isExact(b) - isExact(a) || b.fan_in - a.fan_in)
    .slice(0, MAX_MATCHES);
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
  const usesOf = (path: string): Edge[] =>
    (graph.into.get(path) ?? []).filter(({ from, test }) => visible.has(from) && (tests || !test));
  const selected = touchedBy(source, options);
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
  return {
    files,
    edges: edgesAmong(graph, files, lit),
    indexed: graph.files.length,
    drawable: ranked.length,
    reach: selected
      ? {
          touched: touched.size,
          dependents: dependents.length,
          tests: dependents.filter(isTest).length,
          unmapped: [...touched.keys()].filter((path) => !visible.has(path)),
        }
      : undefined,
    matches: options.search?.trim() ? search([...visible], usesOf, options.search) : undefined,
    missing: graph.missing,
    behind,
  };
}
