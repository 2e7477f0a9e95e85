import { isAbsolute } from 'node:path';
import { LARGE_BYTES, statusPaths } from '../../base/repo/content-id.ts';
import { ignoredEntries } from '../../base/repo/git/status.ts';
import { readHead } from '../../base/repo/head.ts';
import { withParents } from '../../base/repo/paths.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import type { SnapshotFile } from '../authorship/open-calls.ts';
import type { Context } from '../model/context.ts';
import { CAPS } from './caps.ts';
import { entryOf, lookerIn, saveFile } from './contents.ts';
import { makeRoom } from './prune.ts';
import { surveyNow } from './survey.ts';

/** Up to this many small files are copied without asking git whether it has them. */
const FEW = 20;

/** What became of the files that a call is aimed at. Those in neither list are absent, or exactly in git. */
export interface Receipt {
  /** Each as it is now. */
  files: SnapshotFile[];
  /** Those of them that have no copy. A name that ends in a slash stands for files that were too many to list. */
  unsaved: string[];
}

/** Makes the test of whether HEAD has a file exactly as it is. When git cannot say, it has not. */
function inGitTest(context: Context): (path: string) => boolean {
  const { project } = context;
  try {
    if (!project.git || readHead(project).commit === null) return () => false;
    const { unusual, submodules } = surveyNow(
      project.unsaved ? { ...context, project: { ...project, state: { ...project.state, dry: true } } } : context,
    );
    const status = statusPaths(project).map((path) => path.replace(/\/$/, ''));
    const others = new Set(['.git', ...status, ...ignoredEntries(project.root), ...unusual, ...submodules]);
    return (path) => !isAbsolute(path) && !withParents(path).some((part) => others.has(part));
  } catch {
    return () => false;
  }
}

/**
 * Saves the files that a call is about to destroy or change, whatever their size, within the store's cap. `wanted` are saved
 * after them, if they are small.
 */
export function saveFirst(context: Context, needed: string[], wanted: string[] = []): Receipt {
  const { project } = context;
  const { root, state, unsaved: failing } = project;
  const look = lookerIn(root);
  const must = new Set(needed);
  const names = [...new Set([...needed, ...wanted])];
  const all = names.filter((path) => !path.endsWith('/')).map((path) => ({ path, stat: look(path) }));
  const isFew = !failing && all.length <= FEW && all.every(({ stat }) => (stat?.size ?? 0) <= LARGE_BYTES);
  const inGit = isFew || all.length === 0 ? () => false : inGitTest(context);
  const found = all.filter(({ path, stat }) => !stat || !inGit(path));

  const bytes = found.reduce((sum, { path, stat }) => sum + (must.has(path) ? (stat?.size ?? 0) : 0), 0);
  const allowance = {
    bytes: failing ? 0 : makeRoom(project, bytes),
    files: failing ? 0 : CAPS.namedFiles,
    large: true,
  };
  const unsaved = names.filter((path) => path.endsWith('/'));
  const files = found.map(({ path, stat }): SnapshotFile => {
    if (!stat) return [path, null, 0];
    allowance.large = must.has(path);
    const { id, copied } = saveFile(state, absoluteOf(project, path), stat, allowance);
    if (!copied && stat.size > 0) unsaved.push(path);
    return entryOf(path, id, stat);
  });
  return { files, unsaved };
}
