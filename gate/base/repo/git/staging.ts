import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fields } from './process.ts';
import { git } from './run.ts';
import { inEmptyRepository } from './scratch.ts';

// What `git add` and `git commit` would take. Even `git add --dry-run` locks the index, so these only list.

/** A worktree. If it is `fresh`, `git init` has yet to make it one. */
export interface Tree {
  root: string;
  fresh: boolean;
}

/** git refuses a path outside the repository with 128, and then so will the command. */
function list({ root, fresh }: Tree, cwd: string, args: string[], input?: string): string[] {
  const run = (variables = {}): string[] => fields(git(cwd, args, { input, variables, accept: [1, 128] }));
  return fresh ? inEmptyRepository((GIT_DIR) => run({ GIT_DIR, GIT_WORK_TREE: root })) : run();
}

const lsFiles = (tree: Tree, cwd: string, flags: string[], pathspecs: string[]): string[] =>
  list(tree, cwd, ['ls-files', '-z', '--full-name', ...flags, '--', ...(pathspecs.length > 0 ? pathspecs : [':/'])]);

/** The tracked files that differ from the index, among those that git's patterns match as seen from `cwd`. */
export const unstagedFiles = (tree: Tree, cwd: string, pathspecs: string[]): string[] =>
  tree.fresh ? [] : lsFiles(tree, cwd, ['--modified'], pathspecs);

export const untrackedFiles = (tree: Tree, cwd: string, pathspecs: string[], ignoredToo: boolean): string[] =>
  lsFiles(tree, cwd, ['--others', ...(ignoredToo ? [] : ['--exclude-standard'])], pathspecs);

function checkIgnore(tree: Tree, paths: string[], settings: string[] = []): Set<string> {
  const input = paths.map((path) => `./${path}\0`).join('');
  const args = [...settings, 'check-ignore', '--no-index', '-z', '--stdin'];
  return new Set(paths.length > 0 ? list(tree, tree.root, args, input).map((path) => path.slice(2)) : []);
}

/** Those of the paths that git would ignore if it did not track them. They need not exist. */
export const ignorableAmong = (tree: Tree, paths: string[]): Set<string> => checkIgnore(tree, paths);

/** Those of the paths that these lines of a `.gitignore` match. */
export const matchedBy = (lines: string, paths: string[]): Set<string> =>
  inEmptyRepository((root) => {
    writeFileSync(join(root, '.gitignore'), lines);
    return checkIgnore({ root, fresh: true }, paths, ['-c', 'core.excludesFile=']);
  });

/** The object of each file that the index has and a commit, by default HEAD, has not. */
export function stagedObjects(root: string, commit?: string): Map<string, string> {
  const options = ['--cached', '--raw', '-z', '--no-abbrev', '--no-renames', '--diff-filter=AMT'];
  const rows = fields(git(root, ['diff', ...options, ...(commit ? [commit] : []), '--']));
  return new Map(
    rows.flatMap((row, index) => (index % 2 === 0 ? [[rows[index + 1] ?? '', row.split(' ')[3] ?? ''] as const] : [])),
  );
}

/** Those of the paths that a filter, such as git-crypt's, encrypts on their way into git. */
export function encryptedAmong(tree: Tree, paths: string[]): Set<string> {
  const input = paths.map((path) => `${path}\0`).join('');
  const rows = paths.length > 0 ? list(tree, tree.root, ['check-attr', '-z', '--stdin', 'filter'], input) : [];
  return new Set(
    rows.filter((_, index) => index % 3 === 0 && /crypt|sops|agebox|strongbox/i.test(rows[index + 2] ?? '')),
  );
}
