import { posix } from 'node:path';

/** The folders that hold a path, from its own up to the root, which is `.`. */
export const foldersAbove = (path: string): string[] =>
  path === '.' || path === '/' ? [] : [posix.dirname(path), ...foldersAbove(posix.dirname(path))];
