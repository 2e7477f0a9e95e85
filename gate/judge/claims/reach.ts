import { join, posix, resolve } from 'node:path';
import { isTest } from '../../base/repo/file-kind.ts';
import { inside, parentsOf } from '../../base/repo/paths.ts';
import { statOf } from '../../base/state/disk.ts';
import { smallText } from '../../parse/shell/core/script-file.ts';
import type { Run } from '../runs/run.ts';

const MANIFESTS = [
  'package.json',
  'pyproject.toml',
  'Cargo.toml',
  'go.mod',
  'pom.xml',
  'build.gradle',
  'build.gradle.kts',
];

/** The folder of the nearest package that holds a path, relative to the root. */
const packageOf = (root: string, path: string): string | undefined =>
  parentsOf(path)
    .toSorted((a, b) => b.length - a.length)
    .find((folder) => MANIFESTS.some((name) => statOf(join(root, folder, name))));

/** The package that a run was confined to by its folder. */
export function folderOf(root: string, { cwd }: Run): string | undefined {
  const folder = cwd && inside(root, cwd);
  return folder ? packageOf(root, `${folder}/file`) : undefined;
}

/** Whether one run has checked all that another did. */
export function includes(root: string, run: Run, other: Run): boolean {
  const placesOf = (one: Run): string[] =>
    one.parts?.map((part) => resolve(one.cwd ?? root, part)) ?? [join(root, folderOf(root, one) ?? '')];
  const [wide, narrow] = [placesOf(run), placesOf(other)];
  // A run that an earlier version stored does not say what it named.
  if (run.narrowed && !run.parts) return run.command === other.command;
  return narrow.every((place) =>
    wide.some((holder) => inside(holder, place.replace(/::.*/, '')) !== null || holder === place),
  );
}

/** What a module is called, in its own file's name and in that of its tests. */
function moduleName(path: string): string {
  const bare = (name: string): string => name.replace(/\..*/, '').replace(/^test[_-]|[_-]?(tests?|spec)$/i, '');
  const own = bare(posix.basename(path));
  return (/^(index|mod|lib|main|__init__|)$/.test(own) ? bare(posix.basename(posix.dirname(path))) : own).toLowerCase();
}

/** Whether a run of some tests may well have tested a file. It leans towards yes, since a wrong no sends the agent back. */
export function mayHaveTested(root: string, run: Run, path: string): boolean {
  const folder = folderOf(root, run);
  if (folder && !path.startsWith(`${folder}/`)) return false;
  if (!run.parts) return true;
  const home = packageOf(root, path);
  return run.parts.some((part) => {
    if (part.startsWith('-')) return true;
    const named = inside(root, resolve(run.cwd ?? root, part.replace(/::.*|\/(\.\.\.|\*.*)$/, '')));
    if (named === null || named === '') return true;
    if (path === named || path.startsWith(`${named}/`)) return true;
    const stat = statOf(join(root, named));
    // A word that is no path names a package, or tests by their names.
    if (!stat) {
      const words = part
        .toLowerCase()
        .split(/[^a-z\d]+/)
        .filter((word) => word.length > 2 && !word.startsWith('test'));
      const manifest = MANIFESTS.map((name) => smallText(join(root, home ?? '', name)) ?? '').join('');
      return (
        words.some((word) => path.toLowerCase().includes(word)) ||
        (home !== undefined && manifest.includes(`"${part}"`))
      );
    }
    if (stat.isDirectory())
      return (
        isTest(`${named}/`) &&
        packageOf(root, `${named}/file`) === home &&
        (named.split('/').length === (home?.split('/').length ?? 0) + 1 ||
          path.toLowerCase().includes(moduleName(named)))
      );
    if (isTest(path)) return false;
    const text = smallText(join(root, named))?.toLowerCase() ?? '';
    const isNeighbour = posix.dirname(named) === posix.dirname(path) && path.includes('/');
    return isNeighbour || moduleName(named) === moduleName(path) || text.includes(moduleName(path));
  });
}

/** Whether a Go project has a linter besides `go vet`. */
export const hasOwnLinter = (root: string): boolean =>
  ['.golangci.yml', '.golangci.yaml', '.golangci.toml', '.golangci.json', 'staticcheck.conf', 'revive.toml'].some(
    (name) => statOf(join(root, name)),
  ) ||
  ['Makefile', 'justfile', 'Taskfile.yml', 'mise.toml'].some((name) =>
    /golangci-lint|staticcheck|revive/.test(smallText(join(root, name)) ?? ''),
  );
