import { join } from 'node:path';
import type { Project } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { watchOf } from '../../base/watch.ts';
import { JOURNAL } from '../../record/authorship/state-names.ts';
import { endAbandoned } from './end-transaction.ts';

/** Finishes what a killed transaction left. `ended` says whether the process with a pid is gone. */
export function recover(project: Project, ended?: (pid: number) => boolean): void {
  if (project.state.dry || !statOf(join(project.root, JOURNAL))) return;
  watchOf(project.root)?.forget();
  endAbandoned(project, ended);
}
