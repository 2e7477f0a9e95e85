import { isScript, isTest } from '../../base/repo/file-kind.ts';
import { fields, git } from '../../base/repo/git.ts';

/** The parent's tree with one file taken from the commit: an edit as it stands before its callers follow. */
export interface PastChange {
  commit: string;
  parent: string;
  path: string;
  /** The commit's time, made earlier where need be, so that times fall in the order of history. */
  at: number;
}

export interface HistoryOptions {
  /** The newest commit to read. */
  from?: string;
  /** How many changes to return, and how many commits to read, at most. */
  most?: number;
  commits?: number;
}

/** A larger commit is sampled, so that one sweeping refactor cannot fill the list. */
const MOST_PER_COMMIT = 6;
const PAGE = 200;

export const isTypeScript = (path: string): boolean => isScript(path) && /\.[cm]?tsx?$/i.test(path);

function modifiedSource(root: string, parent: string, commit: string): string[] {
  const args = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', '--diff-filter=M', parent, commit];
  const paths = fields(git(root, args)).filter((path) => isTypeScript(path) && !isTest(path));
  const taken = Math.min(paths.length, MOST_PER_COMMIT);
  return Array.from({ length: taken }, (_, index) => paths[Math.floor((index * paths.length) / taken)] ?? '');
}

/** Modifications of TypeScript source, the newest first. They are chosen by path alone, never by what they did. */
export function pastChanges(root: string, options: HistoryOptions): PastChange[] {
  const { from = 'HEAD', most = Number.POSITIVE_INFINITY, commits = Number.POSITIVE_INFINITY } = options;
  const changes: PastChange[] = [];
  let newer = Date.now();
  for (let skip = 0; changes.length < most && skip < commits; skip += PAGE) {
    const page = [`--skip=${skip}`, `--max-count=${Math.min(PAGE, commits - skip)}`];
    const args = ['rev-list', '--no-merges', '--date-order', '--timestamp', '--parents', ...page];
    const lines = git(root, [...args, '--end-of-options', from, '--'])
      .toString()
      .split('\n')
      .slice(0, -1);
    for (const [seconds, commit, parent] of lines.map((line) => line.split(' '))) {
      if (!commit || !parent || changes.length >= most) continue;
      const at = Math.min(newer - 1, Number(seconds) * 1000 + 999);
      changes.push(...modifiedSource(root, parent, commit).map((path) => ({ commit, parent, path, at })));
      newer = at;
    }
    if (lines.length < PAGE) break;
  }
  return changes.slice(0, most);
}
