import { outputLines } from './process.ts';
import { commitOf } from './refs.ts';
import { git, query } from './run.ts';

export interface LoggedCommit {
  commit: string;
  text: string;
}

function log(cwd: string, format: string, ...args: string[]): LoggedCommit[] {
  return query(cwd, 'log', '--no-show-signature', `--format=%H ${format}`, ...args, '--').map((line) => {
    const space = line.indexOf(' ');
    return { commit: line.slice(0, space), text: line.slice(space + 1) };
  });
}

/** Where a ref has been, each with git's reason for the move. */
export const reflog = (cwd: string, ref: string): LoggedCommit[] =>
  commitOf(cwd, ref) ? log(cwd, '%gs', '--walk-reflogs', ref) : [];

/** How many moves the reflog of HEAD holds. Undefined on a branch with no commit yet, where git will not read it. */
export function countHeadMoves(cwd: string): number | undefined {
  const [amount] = outputLines(git(cwd, ['rev-list', '--walk-reflogs', '--count', 'HEAD', '--'], { accept: [128] }));
  return amount === undefined ? undefined : Number(amount);
}

/** The latest moves of HEAD, the newest first, each with git's reason. */
export const latestHeadMoves = (cwd: string, amount: number): LoggedCommit[] =>
  log(cwd, '%gs', '--walk-reflogs', `--max-count=${amount}`, 'HEAD');

/** The commits of `tip` that `other` has neither as themselves nor as copies, each with its short id, subject and author. */
export const uncopiedCommits = (cwd: string, tip: string, other: string): LoggedCommit[] =>
  log(cwd, '%h %s (%an)', '--cherry-pick', '--right-only', `${other}...${tip}`);

/** The commits, other than merges, that `tip` reaches and none of the others does. */
export function commitsBeyond(cwd: string, tip: string, others: string[]): Set<string> {
  const input = [tip, ...others.map((commit) => `^${commit}`), ''].join('\n');
  return new Set(outputLines(git(cwd, ['rev-list', '--no-merges', '--stdin'], { input })));
}

/** How many commits of `tip` nothing would reach, were these refs deleted and the commit `kept` still held. */
export function countOrphans(cwd: string, tip: string, deleted: string[], kept?: string): number {
  const others = [...deleted.map((ref) => `--exclude=${ref}`), '--glob=refs/*', ...(kept ? [kept] : [])];
  return Number(query(cwd, 'rev-list', '--count', tip, '--not', ...others)[0]);
}

export const mergeBase = (cwd: string, one: string, other: string): string | undefined =>
  query(cwd, 'merge-base', one, other)[0];
