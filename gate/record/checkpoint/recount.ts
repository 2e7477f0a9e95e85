import type { Project } from '../../base/repo/project.ts';
import { saveBlob } from '../../base/state/blobs.ts';
import { withoutChange } from '../model/own-lines.ts';
import type { FileStep } from '../session/changes.ts';
import { type Checkpoint, sessionCheckpoints } from './checkpoint-log.ts';
import { fileHistories } from './file-history.ts';
import { standingSteps } from './turns.ts';
import { type FileState, Versions } from './versions.ts';

/** For each file that a rewind has merged: what is left of the session's work in it, as one step. */
export function leftAfterMerge(project: Project, { session, steps }: Checkpoint): FileStep[] {
  const merged = steps.filter((step) => step.merged && !step.formerly);
  if (merged.length === 0) return [];
  const calls = standingSteps(sessionCheckpoints(project.state, session), project.worktree);
  const histories = fileHistories(calls, () => true);
  const byPath = new Map(histories.map((history) => [history.path, history]));
  const versions = new Versions(project, histories);
  const keep = ({ bytes }: FileState): string | null => bytes && saveBlob(project.state, bytes);
  return merged.map(({ path, after }) => {
    const [history, now] = [byPath.get(path), versions.onDisk(path)];
    if (typeof now === 'string') return { path, before: after, after };
    const without = history ? versions.takeBack(now, history, withoutChange) : now;
    return { path, before: keep(typeof without === 'string' ? now : without), after: keep(now) };
  });
}
