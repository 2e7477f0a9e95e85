import { fields } from '../process.ts';
import { withGit } from './client.ts';

const KINDS = {
  tracked: ['--cached'],
  untracked: ['--others'],
  unignored: ['--cached', '--others'],
  ignored: ['--others', '--ignored', '--directory'],
};

/** The worktree's files of one kind. A nested repository, or a folder that is ignored as a whole, ends with a slash. */
export async function worktreeFiles(
  root: string,
  kind: keyof typeof KINDS,
  pathspecs: string[] = [],
): Promise<string[]> {
  const args = ['ls-files', '-z', '--exclude-standard', ...KINDS[kind], '--', ...pathspecs];
  return fields(await withGit(root, 'ls-files', (git) => git.raw(args)));
}
