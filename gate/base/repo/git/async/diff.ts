import { fields, type NamedIndex } from '../process.ts';
import { withGit } from './client.ts';

/** A rename is two of these: the old path goes, and the new one has the counts of lines. */
interface DiffRow {
  path: string;
  existed: boolean;
  exists: boolean;
  added: number;
  removed: number;
  /** Blob ids. What is only in the working tree has none. */
  before?: string;
  after?: string;
}

/** Each overrides a setting by which the person's config could hide or reshape a change. */
const FLAGS =
  '--raw --numstat -z -M --no-abbrev --no-ext-diff --no-textconv --no-relative --ignore-submodules=untracked';

/** Reads `--raw --numstat -z`: a record for each file, and then the counts in the same order. */
function parseRows(output: string[]): DiffRow[] {
  const rows: DiffRow[] = [];
  const counted = new Map<string, DiffRow>();
  const next = output.values();
  const take = (): string => next.next().value ?? '';
  for (const record of next) {
    if (record.startsWith(':')) {
      const [, , before, after, status = ''] = record.split(' ');
      const [existed, exists] = [status !== 'A', status !== 'D'];
      const row: DiffRow = { path: take(), existed, exists, added: 0, removed: 0, before, after };
      if (status.startsWith('R')) {
        rows.push({ ...row, exists: false, after: undefined });
        Object.assign(row, { path: take(), existed: false, before: undefined });
      }
      rows.push(row);
      counted.set(row.path, row);
    } else {
      const [added, removed, ...name] = record.split('\t');
      const row = counted.get(name.join('\t') || (take() && take()));
      if (row) Object.assign(row, { added: Number(added) || 0, removed: Number(removed) || 0 });
    }
  }
  return rows;
}

/** How the tracked files differ from a commit or a tree: as they are in the working tree, or as they are staged. */
export async function diffFrom(
  root: string,
  base: string,
  { staged, index }: { staged?: boolean; index?: NamedIndex },
): Promise<DiffRow[]> {
  const args = [...FLAGS.split(' '), ...(staged ? ['--cached'] : []), base, '--'];
  return parseRows(fields(await withGit(root, 'diff', (git) => git.diff(args), { index })));
}

async function diffTree(root: string, ...args: string[]): Promise<string[]> {
  const flags = ['-r', '-z', '--name-only', '--no-renames'];
  return fields(await withGit(root, 'diff-tree', (git) => git.raw(['diff-tree', ...flags, ...args])));
}

/** The files that both commits have, and that differ. */
export const modifiedBetween = (root: string, from: string, to: string): Promise<string[]> =>
  diffTree(root, '--diff-filter=M', from, to);

export const differsBetween = async (root: string, from: string, to: string, path: string): Promise<boolean> =>
  (await diffTree(root, from, to, '--', path)).length > 0;

/** What a repository with no commits is compared with. Its id depends on the repository's hash function. */
export const emptyTree = (root: string): Promise<string> =>
  withGit(root, 'hash-object', (git) => git.emptyTreeCommit());
