import { fields, outputLines } from '../process.ts';
import { withGit } from './client.ts';

export async function resolveCommit(root: string, name: string): Promise<string | undefined> {
  if (name.startsWith('-')) return undefined;
  const args = ['-q', '--verify', `${name}^{commit}`];
  return (await withGit(root, 'rev-parse', (git) => git.revparse(args), { accept: [1] })) || undefined;
}

/** The last commit that HEAD shares with this one. */
export async function forkFromHead(root: string, commit: string): Promise<string | undefined> {
  const args = ['merge-base', commit, 'HEAD'];
  return outputLines(await withGit(root, 'merge-base', (git) => git.raw(args), { accept: [1] }))[0];
}

/** The short id and the subject of the newest commits after `from`, up to `to`. */
export async function commitTitles(root: string, from: string | null, to: string, most: number): Promise<string[]> {
  const range = from === null ? to : `${from}..${to}`;
  // simple-git's `log` splits its output at letters that a subject can hold.
  const args = ['log', `--max-count=${most}`, '--no-show-signature', '--format=%h %s', range];
  return outputLines(await withGit(root, 'log', (git) => git.raw(args)));
}

interface DatedCommit {
  commit: string;
  /** Absent for the first commit, and at the edge of a shallow clone. */
  parent?: string;
  seconds: number;
}

/** One page of the commits that are not merges, the newest first. */
export async function commitPage(root: string, from: string, skip: number, most: number): Promise<DatedCommit[]> {
  const flags = ['--no-merges', '--date-order', '--timestamp', '--parents', `--skip=${skip}`, `--max-count=${most}`];
  const output = await withGit(root, 'rev-list', (git) =>
    git.raw(['rev-list', ...flags, '--end-of-options', from, '--']),
  );
  return outputLines(output).map((line) => {
    const [seconds, commit = '', parent] = line.split(' ');
    return { commit, parent, seconds: Number(seconds) };
  });
}

/** The paths that each of the newest commits changed. Merges are left out, and so is a commit with no parent to compare with. */
export async function recentChanges(root: string, most: number): Promise<string[][]> {
  if ((await resolveCommit(root, 'HEAD')) === undefined) return [];
  const flags = ['--no-merges', '--min-parents=1', '--no-renames', '--no-show-signature', '--name-only', '-z'];
  // No path starts with a slash, so one marks where a commit starts.
  const args = ['log', `--max-count=${most}`, ...flags, '--format=tformat:/', 'HEAD', '--'];
  const commits: string[][] = [];
  for (const field of fields(await withGit(root, 'log', (git) => git.raw(args)))) {
    if (field === '/') commits.push([]);
    else commits.at(-1)?.push(field.replace(/^\n/, ''));
  }
  return commits;
}
