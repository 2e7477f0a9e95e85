import { posix } from 'node:path';
import { remembered } from '../../base/memo.ts';
import { isTest } from '../../base/repo/file-kind.ts';
import { textIn } from '../../parse/graph/files.ts';
import type { SourceView } from '../../parse/graph/view.ts';
import { type Defined, definedIn, headAt, isPublic } from './definitions.ts';
import { anyOf, mentionsIn, mentionsOf } from './mentions.ts';
import { queryTermsOf } from './query.ts';

// The index holds uses and no definitions. So every file is skimmed as text, and only the likeliest are parsed.

const MAX_PARSED = 60;
const MAX_LENGTH = 2 ** 20;
/** A match by words is kept if it is at least this good, next to the best. */
const NEAR_BEST = 0.6;
const PER_FILE = 4;

export interface Matches {
  /** The best first. */
  defined: Defined[];
  /** How many files that may define it were not parsed. */
  unparsed: number;
}

const isAside = (path: string): boolean =>
  isTest(path) || /(^|\/)(examples?|samples?|playground|docs?|fixtures?|vendor|dist)\//.test(path);

function best<T>(items: T[], score: (item: T) => number): [T, number][] {
  return items
    .map((item): [T, number] => [item, score(item)])
    .filter(([, value]) => value > 0)
    .sort((a, b) => b[1] - a[1]);
}

/** The definitions with exactly this name. `owner` is a type, or else the module or package that holds it. */
export function findSymbol(view: SourceView, sources: string[], name: string, owner?: string): Matches {
  const isNamedBy = (path: string, word = ''): boolean => path.split(/[/.]/).includes(word);
  const likely = best(sources, (path) => {
    const text = textIn(view.root, path) ?? '';
    if (!text.includes(name) || (owner && !text.includes(owner) && !isNamedBy(path, owner))) return 0;
    const defines = (word: string): number => Math.max(0, ...mentionsOf(text, word).map((found) => found.defines));
    const place = (isAside(path) ? 0.1 : 1.6) + (isNamedBy(path, owner ?? name) ? 2 : 0);
    const own = defines(name);
    return (own + (owner ? defines(owner) : 0)) * 2 + (own > 0 ? place : place / 10);
  });
  const found = likely.slice(0, MAX_PARSED).flatMap(([path]) => definedIn(view, path, [name]));
  const named = found.filter((one) => one.name === name);
  const owned = named.filter((one) => one.owner === owner);
  const fitting = !owner ? named : owned.length > 0 ? owned : named.filter((one) => !one.owner || !one.parsed);
  const rank = (one: Defined): number =>
    (isAside(one.path) ? 1 : 9) + (one.parsed ? 4 : 0) + (one.owner ? 0 : 2) + (isPublic(one) ? 3 : 0);
  return {
    defined: best(fitting, rank).map(([one]) => one),
    unparsed: likely.slice(MAX_PARSED).filter(([, score]) => score >= 2).length,
  };
}

/** The definitions whose names, and the names and text around them, have most of the terms. Rare terms count for more. */
export function findWords(view: SourceView, sources: string[], terms: string[]): Defined[] {
  if (terms.length === 0) return [];
  const pattern = anyOf(terms, 'i');
  const wordsOf = remembered(queryTermsOf);
  const has = (name: string, term: string): boolean =>
    wordsOf(name).some((word) => word === term || (term.length > 3 && word.startsWith(term))) ||
    (term.length > 6 && name.toLowerCase().includes(term));
  const skimmed = sources.map((path) => {
    const text = textIn(view.root, path) ?? '';
    const mentions = text.length > MAX_LENGTH ? [] : mentionsIn(text, pattern);
    const names = [...new Set(mentions.map(({ name }) => name))];
    const present = terms.filter((term) => has(path, term) || names.some((name) => has(name, term)));
    return { path, present, defining: new Set(mentions.flatMap(({ name, defines }) => (defines > 0 ? name : []))) };
  });
  const weights = terms.map((term) =>
    Math.log(2 + sources.length / (1 + skimmed.filter(({ present }) => present.includes(term)).length)),
  );
  const total = weights.reduce((sum, weight) => sum + weight);

  /** Each term counts by the best place where it is found. Words of the name that were not asked for count against it. */
  function score({ path, present }: (typeof skimmed)[number], name: string, owner = '', head = ''): number {
    const asked = wordsOf(name).filter((word) => terms.some((term) => has(word, term))).length;
    const placed = (term: string): number => {
      if (has(name, term)) return 1;
      if (has(head, term)) return 0.8;
      if (has(owner, term) || has(posix.basename(path), term)) return 0.7;
      return has(path, term) ? 0.6 : present.includes(term) ? 0.25 : 0;
    };
    const covered = terms.reduce((sum, term, at) => sum + placed(term) * (weights[at] ?? 0), 0) / total;
    if (covered < 0.35) return 0;
    return covered * (0.75 + (0.25 * asked) / Math.max(1, wordsOf(name).length)) * (isAside(path) ? 0.55 : 1);
  }

  const likely = best(skimmed, (file) =>
    Math.max(score(file, ''), ...[...file.defining].map((name) => score(file, name))),
  );
  const ranked = likely
    .slice(0, MAX_PARSED / 2)
    .flatMap(([file]) =>
      best(definedIn(view, file.path, terms), ({ name, owner, exported, at }) => {
        // A member is no answer merely because its class is one.
        const named = terms.some((term) => has(name, term));
        if (owner && !named) return 0;
        const head = named ? headAt(view.text(file.path) ?? '', at()).text : '';
        return score(file, name, owner, head) * (exported ? 1 : 0.85) * (owner ? 0.95 : 1);
      }).slice(0, PER_FILE),
    )
    .sort((a, b) => b[1] - a[1]);
  const least = (ranked[0]?.[1] ?? 0) * NEAR_BEST;
  return ranked.filter(([, value]) => value >= least).map(([one]) => one);
}
