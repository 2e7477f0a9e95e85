import { posix } from 'node:path';

// A module's key is its path without the extension, so `./a.js` finds a.ts.

const EXTENSIONS = ['ts', 'tsx', 'd.ts', 'js', 'jsx', 'mts', 'mjs', 'cts', 'cjs', 'd.mts', 'd.cts'];

/** A pattern with at most one `*`, and what it stands for. */
export type Mapping = [pattern: string, targets: string[]];

export const stemOf = (path: string): string => path.replace(/(\.d)?\.[cm]?[jt]sx?$|\/$/i, '');

export function keysOf(path: string): string[] {
  const stem = stemOf(path);
  return posix.basename(stem) === 'index' ? [stem, posix.dirname(stem)] : [stem];
}

export function filesFor(key: string): string[][] {
  if (/\.(vue|svelte|astro|json)$/.test(key)) return [[key], EXTENSIONS.map((extension) => `${key}.${extension}`)];
  return [key, posix.join(key, 'index')].map((stem) => EXTENSIONS.map((extension) => `${stem}.${extension}`));
}

/** The targets of every pattern that matches: exact ones first, and then by the length of the prefix. */
export function substitute(mappings: Mapping[], name: string): string[] {
  const matches = mappings.flatMap(([pattern, targets]) => {
    const [prefix = '', suffix] = pattern.split('*');
    if (suffix === undefined) return pattern === name ? [{ rank: name.length + 1, targets }] : [];
    if (!name.startsWith(prefix) || !name.slice(prefix.length).endsWith(suffix)) return [];
    const star = name.slice(prefix.length, name.length - suffix.length);
    return [{ rank: prefix.length, targets: targets.map((target) => target.split('*').join(star)) }];
  });
  return matches.sort((a, b) => b.rank - a.rank).flatMap(({ targets }) => targets);
}
