import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { worktreeFiles } from '../../base/repo/git/async/files.ts';
import { cleanPattern, findPattern } from '../../base/repo/patterns.ts';
import type { Project } from '../../base/repo/project.ts';

/** The repository's files, against which a word in a document is told from a path. */
export interface RepositoryFiles {
  files: string[];
  /** Files and folders alike. */
  paths: Set<string>;
  /** The files that have each base name. */
  named: Map<string, string[]>;
  /** The hosts' files of instructions. One that is named without a folder is at the root, even if it is not there yet. */
  instructionFiles: string[];
}

function walk(root: string, folder = ''): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    return !entry.isDirectory() ? [path] : /^(node_modules|\.git)$/.test(entry.name) ? [] : walk(root, path);
  });
}

export function repositoryFilesOf(files: string[], instructionFiles: string[] = []): RepositoryFiles {
  const paths = new Set<string>();
  const named = new Map<string, string[]>();
  for (const file of files) {
    for (let path = file; path !== '.' && !paths.has(path); path = posix.dirname(path)) paths.add(path);
    const name = posix.basename(file);
    named.set(name, [...(named.get(name) ?? []).slice(0, 50), file]);
  }
  return { files, paths, named, instructionFiles };
}

export async function readRepositoryFiles(
  { root, git: checkout }: Project,
  instructionFiles: string[],
): Promise<RepositoryFiles> {
  return repositoryFilesOf(checkout ? await worktreeFiles(root, 'unignored') : walk(root), instructionFiles);
}

/** The files below a folder, ignored ones too: people often keep their agents' rules out of git. */
export const filesBelow = (root: string, folder: string): string[] => walk(root, folder).sort();

/** The files that a bound or a path of the config covers. */
export function filesCovered({ files, named }: RepositoryFiles, pattern: string): string[] {
  if (named.get(posix.basename(pattern))?.includes(pattern)) return [pattern];
  const patterns = [cleanPattern(pattern)];
  return files.filter((file) => findPattern(patterns, file) !== undefined);
}
