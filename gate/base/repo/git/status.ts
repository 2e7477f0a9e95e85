import { fields, type NamedIndex } from './process.ts';
import { git } from './run.ts';
import { askGit, type Dirty, type WorktreeStatus, wholeStatus } from './whole-status.ts';

let shared: Map<string, WorktreeStatus> | undefined;

/** Runs work that changes no file after it first asks what is dirty, so that git is asked each question once. */
export function sharingStatus<T>(work: () => T): T {
  if (shared) return work();
  shared = new Map();
  try {
    return work();
  } finally {
    shared = undefined;
  }
}

function statusOf(cwd: string, pathspecs: string[]): WorktreeStatus {
  const question = [cwd, ...pathspecs].join('\0');
  const status = shared?.get(question) ?? (pathspecs.length === 0 ? wholeStatus(cwd) : askGit(cwd, pathspecs));
  shared?.set(question, status);
  return status;
}

/** What differs from HEAD and is not ignored, among the paths that git's patterns match as seen from `cwd`. */
export const dirtyFiles = (cwd: string, pathspecs: string[] = []): Dirty[] => [...statusOf(cwd, pathspecs).dirty];

/** What git ignores and does not track. A folder that is ignored as a whole stands for all that it holds. */
export const ignoredEntries = (root: string): string[] => statusOf(root, []).ignored;

/** The submodules that hold changed or untracked files, among the paths that git's patterns match. */
export function dirtySubmodules(cwd: string, pathspecs: string[]): string[] {
  const output = git(cwd, ['status', '--porcelain=v2', '-z', '--ignore-submodules=none', '--', ...pathspecs]);
  return fields(output).flatMap((entry) => /^1 .. S.(?:M.|.U) (?:\S+ ){5}(.*)/s.exec(entry)?.[1] ?? []);
}

/** The files in the index whose content on disk is not what this commit has. */
export const differingFrom = (root: string, commit: string): string[] =>
  fields(git(root, ['diff', '-z', '--name-only', '--no-renames', '--ignore-submodules=all', commit, '--']));

/** The files that are on disk otherwise than in the index, each with the id of what the index holds. */
export function unstagedFiles(root: string, index?: NamedIndex): { path: string; id: string }[] {
  const output = fields(git(root, ['diff', '--raw', '-z', '--no-abbrev', '--no-renames', '--no-relative'], { index }));
  return output.flatMap((path, at) => (at % 2 === 1 ? { path, id: output[at - 1]?.split(' ')[2] ?? '0' } : []));
}
