import { grouped } from '../../base/grouped.ts';
import { ALL } from '../../parse/languages/outline.ts';
import { definedIn, symbolOf } from '../explore/definitions.ts';
import { anyOf, mentionsIn } from '../explore/mentions.ts';
import type { CodeGraph } from './code-graph.ts';
import { type Edge, fanIn } from './edges.ts';
import { ownName } from './map-symbol.ts';

const MAX_MATCHES = 30;
const MAX_PARSED = 40;

export interface MapMatch {
  path: string;
  /** An export by its own name, or `Owner.member`. */
  symbol?: string;
  /** Null for a member, whose users are worked out only when it is selected. */
  fan_in: number | null;
  /** Only hidden tests use it. */
  tests_only?: boolean;
}

/** The index has only the names that are imported. The rest are found as text, and the likeliest files are then parsed. */
function declared({ worktree }: CodeGraph, files: string[], words: string[]): Map<string, string[]> {
  if (!worktree) return new Map();
  const pattern = anyOf(words, 'i');
  const likelihood = (path: string): number => {
    const defined = mentionsIn(worktree.text(path) ?? '', pattern).filter(({ defines }) => defines > 0);
    const names = [...new Set(defined.map(({ name }) => name.toLowerCase()))];
    const score = (word: string): number =>
      names.includes(word)
        ? 4
        : names.some((name) => name.includes(word))
          ? 2
          : Number(path.toLowerCase().includes(word));
    return names.length > 0 && words.every(score) ? words.reduce((sum, word) => sum + score(word), 0) : 0;
  };
  const likely = files
    .map((path) => ({ path, score: likelihood(path) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_PARSED);
  const exportsOf = (path: string): string[] =>
    definedIn(worktree, path).flatMap((one) => (one.exported ? symbolOf(one) : []));
  return new Map(likely.map(({ path }) => [path, exportsOf(path)]));
}

/** Files, exports and members whose names have every word, exact names first and then the most used. */
export function searchMap(
  graph: CodeGraph,
  files: string[],
  isShown: (edge: Edge) => boolean,
  text: string,
): MapMatch[] {
  const words = text
    .toLowerCase()
    .split(/[\s#.]+/)
    .filter(Boolean);
  if (words.length === 0) return [];
  const has = (name: string): boolean => words.every((word) => name.toLowerCase().includes(word));
  const lastPart = (symbol = ''): string => symbol.slice(symbol.lastIndexOf('.') + 1).toLowerCase();
  const used = (edges: Edge[] = []): Pick<MapMatch, 'fan_in' | 'tests_only'> => {
    const shown = edges.filter(isShown);
    return { fan_in: fanIn(shown), tests_only: (shown.length === 0 && edges.length > 0) || undefined };
  };
  const parsed = declared(graph, files, words);

  function matchesIn(path: string): MapMatch[] {
    const edges = graph.into.get(path) ?? [];
    const names = parsed.get(path);
    const uses = grouped(edges, ({ symbol }) =>
      symbol === ALL ? [] : [names ? ownName(graph, path, symbol) : symbol],
    );
    // A member is no match merely because its owner is one.
    const symbols = [...new Set([...uses.keys(), ...(names ?? [])])].filter(
      (symbol) => has(`${path} ${symbol}`) && words.some((word) => lastPart(symbol).includes(word)),
    );
    return [
      ...(has(path) ? [{ path, ...used(edges) }] : []),
      ...symbols.map((symbol) => ({
        ...{ path, symbol },
        ...(symbol.includes('.') && !uses.has(symbol) ? { fan_in: null } : used(uses.get(symbol))),
      })),
    ];
  }

  const isExact = ({ symbol }: MapMatch): number => Number(words.includes(lastPart(symbol)));
  return files
    .flatMap(matchesIn)
    .sort((a, b) => isExact(b) - isExact(a) || (b.fan_in ?? 0) - (a.fan_in ?? 0))
    .slice(0, MAX_MATCHES);
}
