import { foldPath } from './fold-path.ts';

const GLOB = /[*?[\]{}]|[+@!]\(/;

/** A path pattern as people type it, in the one form that gate matches: forward slashes and no `./` or outer slashes. */
export function cleanPattern(pattern: string): string {
  const parts = pattern.trim().replaceAll('\\', '/').split('/');
  return parts.filter((part) => part !== '' && part !== '.').join('/') || '**';
}

/** The part of a clean pattern that is above its first wildcard. */
export const literalFolder = (pattern: string): string =>
  GLOB.test(pattern) ? pattern.slice(0, Math.max(0, pattern.lastIndexOf('/', pattern.search(GLOB)))) : pattern;

/** `[id]` and `(group)` are common folder names, so a pattern always also matches itself literally. */
function matches(pattern: string, path: string): boolean {
  if (path === pattern || path.startsWith(`${pattern}/`)) return true;
  // Most patterns are settled by their literal start, with no glob to compile.
  const literal = pattern.search(GLOB);
  if (literal === -1 || !path.startsWith(literalFolder(pattern))) return false;
  if (pattern.slice(literal - 1) === '/**') return path.charAt(literal - 1) === '/' || path.length === literal - 1;
  const glob = pattern.replace(/(?<![+@!*?])\(([^()|]*)\)/g, '\\($1\\)');
  let matcher = compiled.get(glob);
  if (!matcher) {
    const picomatch = require('picomatch/posix') as typeof import('picomatch');
    matcher = picomatch([glob, `${glob}/**`], { dot: true, nonegate: true });
    compiled.set(glob, matcher);
  }
  return matcher(path);
}
const compiled = new Map<string, (path: string) => boolean>();

/** The first of the clean patterns that covers the path. A pattern covers what it matches and everything below that. */
export function findPattern(patterns: string[], path: string): string | undefined {
  const folded = foldPath(path);
  return patterns.find((pattern) => matches(foldPath(pattern), folded));
}

/** Whether a pattern names something at or below this folder, as far as its literal start can tell. */
export function reachesInto(pattern: string, folder: string): boolean {
  return folder === '' || foldPath(pattern).startsWith(`${foldPath(folder)}/`);
}
