import { join } from 'node:path';
import type { Change } from '../../base/repo/change.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { trackedAmong } from '../../base/repo/git/files.ts';
import type { Project } from '../../base/repo/project.ts';

const MAX_FILES = 500;

/** The repository's tracked files that have one of these names, each as a change that changes nothing. */
export function filesNamed({ root, git }: Project, names: string[]): Change[] {
  const pathspecs = names.map((name) => `:(glob)**/${name}`);
  return (git ? trackedAmong(root, pathspecs) : []).slice(0, MAX_FILES).map((path) => {
    const bytes = entryBytes(join(root, path));
    return { path, before: bytes, after: bytes };
  });
}
