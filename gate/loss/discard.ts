import type { Project } from '../project/project.ts';
import { listed } from '../text/printable.ts';
import { ask, type Ruling } from './ruling.ts';
import { describeWork, pastCaps, personsAmong } from './work.ts';

export function beyondCaps({ unsaved }: Project, rule: string, paths: string[]): Ruling[] {
  const what = unsaved ? 'could not be saved in' : 'is too large for';
  return paths.length > 0 ? [ask(rule, `it would destroy what ${what} a checkpoint: ${listed(paths, 10)}`, paths)] : [];
}

/** The ruling on losing these uncommitted files of the project. An agent's own work is in the checkpoint, and may go. */
export function discarding(project: Project, rule: string, paths: string[], verb = 'would discard'): Ruling[] {
  const persons = personsAmong(project, paths);
  if (persons.length === 0) return beyondCaps(project, rule, pastCaps(project, paths));
  return [
    ask(rule, `it ${verb} uncommitted work that is not the agent's, in ${describeWork(project, persons)}`, persons),
  ];
}
