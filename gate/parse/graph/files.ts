import { readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { Fault } from '../../base/errors/errors.ts';
import { unignoredFiles } from '../../base/repo/git/files.ts';
import type { Project } from '../../base/repo/project.ts';
import { decodeText } from '../../base/text/decode.ts';
import { LANGUAGES, languageOf } from '../languages/index.ts';

const MAX_BYTES = 64 * 2 ** 20;
const MAX_FOLDERS = 20_000;

/** Follows symlinks. Null for anything that cannot be looked at. */
export function statIn(root: string, path: string): Stats | null {
  try {
    return statSync(`${root}/${path}`, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

/** It changes whenever a file's content or a folder's list of entries does. '' for what is absent. */
export const stampOf = (stat: Stats | null): string => (stat ? `${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}` : '');

export function textIn(root: string, path: string, stat = statIn(root, path)): string | null {
  if (!stat?.isFile() || stat.size > MAX_BYTES) return null;
  try {
    // Node reads UTF-8 far faster than bytes. Any other encoding, or a byte-order mark, shows in the first two characters.
    const text = readFileSync(`${root}/${path}`, 'utf8');
    return /^[\t-~]{2}/.test(text) ? text : decodeText(readFileSync(`${root}/${path}`));
  } catch {
    return null;
  }
}

export const isConfig = (path: string): boolean => LANGUAGES.some(({ configs }) => configs.test(path));
export const isVendored = (path: string): boolean => /(^|\/)(node_modules|\.git|\.yarn)\//.test(path);

function entriesOf(root: string, folder: string): string[] {
  try {
    return readdirSync(`${root}/${folder}`, { withFileTypes: true })
      .map((entry) => `${folder}${entry.name}${entry.isDirectory() ? '/' : ''}`)
      .filter((path) => !isVendored(path));
  } catch {
    return [];
  }
}

function walk(root: string): string[] {
  const paths = [''];
  let folders = 0;
  for (const path of paths) {
    if (path !== '' && !path.endsWith('/')) continue;
    if (++folders > MAX_FOLDERS)
      throw new Fault(`${root} is not in git, and is too large to index`, 'Run gate in a repository.');
    for (const entry of entriesOf(root, path)) if (!/(^|\/)\.[^/]*\/$/.test(entry)) paths.push(entry);
  }
  return paths;
}

export interface FileListing {
  sources: string[];
  configs: string[];
  /** Each ends with a slash, and the root is `./`. A new file shows as a change to one of them. */
  folders: string[];
}

/** The files of the worktree that git does not ignore. Outside git it has the folders too, each with a slash at its end. */
export function listPaths({ root, git: checkout }: Project): string[] {
  const listed = checkout ? unignoredFiles(root) : walk(root);
  return [...new Set(listed)].filter((path) => !isVendored(path));
}

export function listFiles(project: Project): FileListing {
  const paths = listPaths(project);
  const folders = new Set(['']);
  for (const path of paths)
    for (
      let end = path.lastIndexOf('/');
      end > 0 && !folders.has(path.slice(0, end + 1));
      end = path.lastIndexOf('/', end - 1)
    )
      folders.add(path.slice(0, end + 1));
  // git lists no empty folder, and one may be about to get its first file.
  for (const folder of [...folders])
    for (const entry of entriesOf(project.root, folder)) if (entry.endsWith('/')) folders.add(entry);
  return {
    sources: paths.filter(languageOf),
    configs: paths.filter(isConfig),
    folders: [...folders].map((folder) => folder || './'),
  };
}
