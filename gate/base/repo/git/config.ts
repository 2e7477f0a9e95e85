import { resolve } from 'node:path';
import { query } from './run.ts';

export const setting = (cwd: string, key: string): string | undefined => query(cwd, 'config', '--get', key)[0];

export const isEnabled = (cwd: string, key: string): boolean => query(cwd, 'config', '--type=bool', key)[0] === 'true';

/** Where git looks for hooks, which `core.hooksPath` can move. */
export const hooksFolder = (cwd: string): string =>
  resolve(cwd, query(cwd, 'rev-parse', '--git-path', 'hooks')[0] ?? '');

/** The folders of a repository's worktrees, without the main one. */
export const linkedWorktrees = (cwd: string): string[] =>
  query(cwd, 'worktree', 'list', '--porcelain')
    .flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? [])
    .slice(1);
