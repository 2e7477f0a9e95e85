import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withGit } from './client.ts';

/** Throws what keeps git from working here, if anything does. */
export async function requireWorkingGit(root: string): Promise<void> {
  await withGit(root, 'rev-parse', (git) => git.revparse(['--git-dir']));
}

/** Makes a folder a repository that tracks the files in it, without storing their contents. */
export async function initTracking(folder: string): Promise<void> {
  await withGit(folder, 'init', (git) => git.init(['-q']));
  await withGit(folder, 'add', (git) => git.add(['--all', '--intent-to-add']));
}

/** Makes a folder a repository that borrows another's objects, and has none of its hooks, filters or refs. */
export async function initBorrowing(folder: string, lender: { root: string; commonDir: string }): Promise<void> {
  const format = await withGit(lender.root, 'rev-parse', (git) => git.revparse(['--show-object-format']));
  await withGit(folder, 'init', (git) => git.init(['-q', '--template=', `--object-format=${format}`]), {
    unsafe: { allowUnsafeTemplateDir: true },
  });
  writeFileSync(join(folder, '.git/objects/info/alternates'), `${join(lender.commonDir, 'objects')}\n`);
  mkdirSync(join(folder, '.git/info'));
  writeFileSync(join(folder, '.git/info/attributes'), '* -text -filter -ident -working-tree-encoding\n');
}

/** Overwrites a scratch repository's files with those of a commit. The person's hooks and file monitor do not run. */
export async function resetFiles(folder: string, commit: string): Promise<void> {
  const args = ['read-tree', '--reset', '-u', '--no-recurse-submodules', commit];
  const config = { 'core.hooksPath': join(folder, '.git/hooks'), 'core.fsmonitor': 'false' };
  await withGit(folder, 'read-tree', (git) => git.raw(args), { config });
}
