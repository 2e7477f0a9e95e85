import { outputLines } from './process.ts';
import { commitOf } from './refs.ts';
import { git, query } from './run.ts';

interface LoggedCommit {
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

interface Unsent {
  /** The newest first. */
  commits: string[];
  /** The commits of a remote that they build on. */
  bases: string[];
  /** A path of each tree and file that they add, by its object. */
  paths: Map<string, string>;
}

/** What the latest `most` commits of these tips hold that no remote was seen to have. A tip that is no commit is left out. */
export function unsentObjects(cwd: string, tips: string[], most: number): Unsent {
  const input = `${tips.join('\n')}\n`;
  const options = ['--objects-edge', `--max-count=${most}`, '--ignore-missing', '--missing=allow-any', '--stdin'];
  const unsent: Unsent = { commits: [], bases: [], paths: new Map() };
  for (const line of outputLines(git(cwd, ['rev-list', ...options, '--not', '--remotes'], { input }))) {
    const space = line.indexOf(' ');
    if (line.startsWith('-')) unsent.bases.push(line.slice(1));
    else if (space === -1) unsent.commits.push(line);
    else unsent.paths.set(line.slice(0, space), line.slice(space + 1));
  }
  return unsent;
}

/** The short id of the oldest of these commits that adds or removes an object. */
export function firstCommitWith(cwd: string, commits: string[], object: string): string | undefined {
  const args = ['log', '--no-walk=unsorted', '--no-show-signature', '--format=%h', '-s', '-m', '--root', '--stdin'];
  return outputLines(git(cwd, [...args, `--find-object=${object}`], { input: `${commits.join('\n')}\n` })).at(-1);
}

/** How many commits of `tip` nothing would reach, were these refs deleted and the commit `kept` still held. */
export function countOrphans(cwd: string, tip: string, deleted: string[], kept?: string): number {
  const others = [...deleted.map((ref) => `--exclude=${ref}`), '--glob=refs/*', ...(kept ? [kept] : [])];
  return Number(query(cwd, 'rev-list', '--count', tip, '--not', ...others)[0]);
}

export const mergeBase = (cwd: string, one: string, other: string): string | undefined =>
  query(cwd, 'merge-base', one, other)[0];
