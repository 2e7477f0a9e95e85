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

export interface RefList {
  /** The object at each ref, by its full name. */
  ids: Map<string, string>;
  /** Where each symbolic ref leads. */
  links: Map<string, string>;
}

/** Every ref. A folder that is in no repository has none. */
export function listRefs(cwd: string): RefList {
  const output = git(cwd, ['for-each-ref', '--format=%(refname) %(objectname) %(symref)'], { accept: [128] });
  const list: RefList = { ids: new Map(), links: new Map() };
  for (const line of outputLines(output)) {
    const [name = '', id = '', link] = line.split(' ');
    list.ids.set(name, id);
    if (link) list.links.set(name, link);
  }
  return list;
}

/** Those of the names that stand for something. */
export function existingAmong(cwd: string, names: string[]): string[] {
  const rows = outputLines(git(cwd, ['cat-file', '--batch-check'], { input: `${names.join('\n')}\n` }));
  return names.filter((_, index) => rows[index]?.endsWith(' missing') === false);
}

/** Whether a branch, here or on a remote, ends at this commit. */
export const isBranchTip = (cwd: string, commit: string): boolean =>
  git(cwd, ['for-each-ref', '--count=1', '--points-at', commit, 'refs/heads', 'refs/remotes']).length > 0;

/** Whether a remote branch had this commit when git last heard of it. */
export const isOnRemote = (cwd: string, commit: string): boolean =>
  git(cwd, ['for-each-ref', '--count=1', '--contains', commit, 'refs/remotes']).length > 0;

/** The commits of the local branches that moved last. */
export const latestTips = (cwd: string, amount: number): string[] =>
  query(cwd, 'for-each-ref', `--count=${amount}`, '--sort=-committerdate', '--format=%(objectname)', 'refs/heads');

/** Such as `stash@{0}`, the newest first. */
export const stashNames = (cwd: string): string[] => query(cwd, 'stash', 'list', '--format=%gd');

/** The branch that a remote's HEAD names, or the usual names of one if it has none. */
export function defaultBranches({ links }: RefList, remote = 'origin'): string[] {
  const head = links.get(`refs/remotes/${remote}/HEAD`);
  return head ? [head.slice(`refs/remotes/${remote}/`.length)] : ['main', 'master', 'trunk'];
}
