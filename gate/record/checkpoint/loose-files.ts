import { join } from 'node:path';
import { lazy } from '../../base/memo.ts';
import { buildOutputTest, hasOutputName, isMarkedAsOutput } from '../../base/repo/build-output.ts';
import { statusPaths } from '../../base/repo/content-id.ts';
import { ignoredEntries } from '../../base/repo/git/status.ts';
import { inside, withParents, withSlashes } from '../../base/repo/paths.ts';
import { type Checkout, checkoutAt, type Project } from '../../base/repo/project.ts';
import { contentsOf } from '../../base/repo/walk.ts';
import { CAPS } from './caps.ts';

/** What a worktree holds that its own git does not look after. Paths are relative to it. */
interface LooseFiles {
  /** The ignored files that no build makes again. Outside git, every such file. */
  files: string[];
  /** Submodules and nested repositories. Another worktree of this repository is left to the session that works in it. */
  repositories: string[];
  /** Build output, whose files are not listed. */
  rebuilt: string[];
  /** Folders that had too many files to list. */
  cut: string[];
}

/** Makes the test of whether a folder or a file of this worktree is made again by a build. */
export function rebuiltTest(project: Project): (absolute: string) => boolean {
  const isOutput = buildOutputTest();
  const ignored = lazy(() => new Set(ignoredEntries(project.root)));
  return (absolute) => {
    const path = inside(project.root, absolute);
    if (path === '') return false;
    if (path === null || !project.git) return path === null ? isMarkedAsOutput(absolute) : isOutput(absolute);
    const isIgnored = (): boolean => withParents(path).some((part) => ignored().has(part));
    return isMarkedAsOutput(absolute) || (isOutput(absolute) && isIgnored());
  };
}

export function looseFiles(project: Project, submodules: string[]): LooseFiles {
  const { root, state } = project;
  const isOutput = buildOutputTest();
  const isRepository = (folder: string): boolean => folder !== root && checkoutAt(folder) !== null;
  const isOther = (checkout: Checkout | null): boolean =>
    checkout !== null && checkout.commonDir !== project.git?.commonDir;
  const tops = project.git ? ignoredEntries(root).map((path) => join(root, path)) : [root];
  const { files, skipped, cut } = contentsOf(
    tops,
    (folder) => folder !== root && (isOutput(folder) || isRepository(folder) || folder === state.dir),
    CAPS.watchedEntries,
  );
  const nested = statusPaths(project).flatMap((path) => (path.endsWith('/') ? path.slice(0, -1) : []));
  const named = (paths: string[]): string[] => paths.map((path) => withSlashes(path.slice(root.length + 1)));
  return {
    files: named(files.filter((path) => !hasOutputName(path))),
    repositories: [...submodules, ...nested, ...named(skipped)].filter((path) => isOther(checkoutAt(join(root, path)))),
    rebuilt: named(skipped.filter((folder) => !isRepository(folder))),
    cut: named(cut),
  };
}

/** The ignored files that no build makes again. A folder, with a slash at its end, stands for those that are too many to list. */
export function ignoredData(project: Project): string[] {
  const { files, cut } = looseFiles(project, []);
  return [...files, ...cut.map((folder) => `${folder}/`)];
}
