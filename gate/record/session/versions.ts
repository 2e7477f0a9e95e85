import { resolve } from 'node:path';
import type { Change } from '../../base/repo/change.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import type { SessionChange } from './session.ts';

/** From the content with one id to that with another. None if either is no longer stored. */
function between({ state }: Project, path: string, from: string | null, to: string | null): Change[] {
  const [before = null, after = null] = [from, to].map((id) => (id === null ? null : readBlob(state, id)));
  return (from !== null && !before) || (to !== null && !after) ? [] : [{ path, before, after }];
}

/** Each file from how the session found it to how it stands, so that what the session added and took back was never there. */
export function netChanges(project: Project, own: SessionChange[]): Change[] {
  return own.flatMap(({ root, path, steps: [first] }) =>
    (first ? between(project, path, first.before, null) : []).map((change) => ({
      ...change,
      after: entryBytes(resolve(root, path)),
    })),
  );
}

/** Each run of the session's own edits. Someone else may have edited the same files, between them or after them. */
export const ownSteps = (project: Project, own: SessionChange[]): Change[] =>
  own.flatMap(({ path, steps }) => steps.flatMap(({ before, after }) => between(project, path, before, after)));
