import { posix } from 'node:path';

// A module's key is its path without the extension, so `./a.js` finds a.ts.

const EXTENSIONS = ['ts', 'tsx', 'd.ts', 'js', 'jsx', 'mts', 'mjs', 'cts', 'cjs', 'd.mts', 'd.cts'];

/** A pattern with at most one `*`, and what it stands for. */
export type Mapping = [pattern: string, targets: string[]];

export const stemOf = (path: string): string => path.replace(/(\.d)?\.[cm]?[jt]sx?$|\/$/i, '');

/** React Native's bundler picks among such files by itself. */
const PLATFORMS = ['ios', 'android', 'native', 'web'];

/** The keys that a file has by its path alone. */
export function stemsOf(path: string): string[] {
  const stem = stemOf(path);
  const extension = posix.extname(stem);
  const stems = PLATFORMS.includes(extension.slice(1)) ? [stem.slice(0, -extension.length), stem] : [stem];
  return posix.basename(stems[0] ?? '') === 'index' ? [...stems, posix.dirname(stem)] : stems;
}

/** The files that such a key can stand for. */
export function groupsFor(key: string): string[][] {
  const files = (stem: string): string[] => EXTENSIONS.map((extension) => `${stem}.${extension}`);
  if (/\.(vue|svelte|astro|mdx|json)$/.test(key)) return [[key], files(key)];
  const stems = [key, posix.join(key, 'index')];
  const variants = stems.flatMap((stem) =>
    PLATFORMS.flatMap((platform) => ['ts', 'tsx', 'js'].map((extension) => `${stem}.${platform}.${extension}`)),
  );
  return [...stems.map(files), variants];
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
