import { isScript, isTest } from '../../base/repo/file-kind.ts';
import { modifiedBetween } from '../../base/repo/git/async/diff.ts';
import { commitPage } from '../../base/repo/git/async/history.ts';

/** The parent's tree with one file taken from the commit: an edit as it stands before its callers follow. */
export interface PastChange {
  commit: string;
  parent: string;
  path: string;
  /** The commit's time, made earlier where need be, so that times fall in the order of history. */
  at: number;
}

interface HistoryOptions {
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

async function modifiedSource(root: string, parent: string, commit: string): Promise<string[]> {
  const paths = (await modifiedBetween(root, parent, commit)).filter((path) => isTypeScript(path) && !isTest(path));
  const taken = Math.min(paths.length, MOST_PER_COMMIT);
  return Array.from({ length: taken }, (_, index) => paths[Math.floor((index * paths.length) / taken)] ?? '');
}

/** Modifications of TypeScript source, the newest first. They are chosen by path alone, never by what they did. */
export async function pastChanges(root: string, options: HistoryOptions): Promise<PastChange[]> {
  const { from = 'HEAD', most = Number.POSITIVE_INFINITY, commits = Number.POSITIVE_INFINITY } = options;
  const changes: PastChange[] = [];
  let newer = Date.now();
  for (let skip = 0; changes.length < most && skip < commits; skip += PAGE) {
    const page = await commitPage(root, from, skip, Math.min(PAGE, commits - skip));
    for (const { commit, parent, seconds } of page) {
      if (!parent || changes.length >= most) continue;
      const at = Math.min(newer - 1, seconds * 1000 + 999);
      for (const path of await modifiedSource(root, parent, commit)) changes.push({ commit, parent, path, at });
      newer = at;
    }
    if (page.length < PAGE) break;
  }
  return changes.slice(0, most);
}
