import type { Project } from '../../base/repo/project.ts';
import { byTree } from '../../judge/claims/stale.ts';
import { readWatchedRuns } from '../../judge/claims/watched-runs.ts';
import type { Run } from '../../judge/runs/run.ts';
import { listSessions } from '../../record/session/session.ts';

const MAX_RUNS = 40;

/** The checks that the hook saw run, in any session, on the source that is now on disk. Oldest first. */
export function seenRuns(project: Project): Run[] {
  const staleness = byTree(project, null);
  return listSessions(project.state)
    .flatMap(({ id }) => readWatchedRuns(project.state, id).runs)
    .filter(({ tree }) => tree?.root === project.root)
    .sort((a, b) => a.at - b.at)
    .slice(-MAX_RUNS)
    .filter((run) => staleness(run) === null);
}
