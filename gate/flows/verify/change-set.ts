import type { Finding } from '../../record/model/finding.ts';
import type { ChangedFile } from '../../record/session/changes.ts';

/** Null bytes mean that the file is absent. */
export interface FileVersions {
  path: string;
  before: Buffer | null;
  after: Buffer | null;
}

/** A change that `gate verify` judges, whether it came from git, a diff or a candidate. */
export interface ChangeSet {
  /** Both ends of a rename are listed, and the new one carries its lines. */
  files: ChangedFile[];
  /** What the files among these held. A diff with no checkout gives only the lines that it shows, unless `whole` is asked for. */
  versions(paths: string[], whole: boolean): FileVersions[];
  /** The config in the working tree is the one that the change started from, or the person's own edit of it. */
  configStands: boolean;
  /** It is all that a branch has done since it left its base. */
  isBranch?: boolean;
  /** The working tree is just what the change leaves, so a check that ran there ran on the change. */
  isOnDisk(): boolean;
  /** The files that the disk has otherwise than the change leaves them: `held` as it leaves them, and `absent` from it. */
  apartFromDisk?(): { held: FileVersions[]; absent: string[] };
  /** What only this kind of source can know. */
  findings: Finding[];
}

export const kindOf = (existed: boolean, exists: boolean): ChangedFile['change'] =>
  existed ? (exists ? 'modified' : 'deleted') : 'created';

/** One entry for each path, which a series of patches can name many times. */
export function mergeFiles(files: ChangedFile[]): ChangedFile[] {
  const merged = new Map<string, ChangedFile>();
  for (const file of files) {
    const first = merged.get(file.path) ?? { ...file, added: 0, removed: 0 };
    merged.set(file.path, {
      path: file.path,
      change: kindOf(first.change !== 'created', file.change !== 'deleted'),
      added: first.added + file.added,
      removed: first.removed + file.removed,
    });
  }
  return [...merged.values()];
}
