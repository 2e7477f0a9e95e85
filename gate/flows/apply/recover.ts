import { join } from 'node:path';
import type { Project } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';

/** The journal is in the worktree, which an agent's sandbox can write when it cannot write `.git`. */
export const JOURNAL = '.gate-apply.json';

/** Finishes what a killed transaction left. `ended` says whether the process with a pid is gone. */
export function recover(project: Project, ended?: (pid: number) => boolean): void {
  if (project.state.dry || !statOf(join(project.root, JOURNAL))) return;
  (require('./end-transaction.ts') as typeof import('./end-transaction.ts')).concludeAbandoned(project, ended);
}
