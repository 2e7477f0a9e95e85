import { outputLines } from './process.ts';
import { git, query } from './run.ts';

export const objectIdOf = (cwd: string, name: string): string | undefined =>
  query(cwd, 'rev-parse', '-q', '--verify', name)[0];

/** The commit that a name from a command line stands for. Whatever git cannot make sense of stands for none. */
export const commitOf = (cwd: string, name: string): string | undefined =>
  name.startsWith('-')
    ? undefined
    : outputLines(git(cwd, ['rev-parse', '-q', '--verify', `${name}^{commit}`], { accept: [1, 128] }))[0];

/** The full name of the ref that a symbolic one, such as HEAD, leads to. */
export const refBehind = (cwd: string, name: string): string | undefined => query(cwd, 'symbolic-ref', '-q', name)[0];

/** As `refBehind`, in the short form that people use. */
export const branchBehind = (cwd: string, name: string): string | undefined =>
  query(cwd, 'symbolic-ref', '-q', '--short', name)[0];

/** Whether there is a branch of this name, here or on a remote. */
export const isBranch = (cwd: string, name: string): boolean =>
  query(cwd, 'for-each-ref', '--count=1', `refs/heads/${name}`, `refs/remotes/*/${name}`).length > 0;

/** Whether a branch, here or on a remote, ends at this commit. */
export const isBranchTip = (cwd: string, commit: string): boolean =>
  git(cwd, ['for-each-ref', '--count=1', '--points-at', commit, 'refs/heads', 'refs/remotes']).length > 0;

/** Such as `stash@{0}`, the newest first. */
export const stashNames = (cwd: string): string[] => query(cwd, 'stash', 'list', '--format=%gd');
