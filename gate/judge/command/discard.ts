import type { Project } from '../../base/repo/project.ts';
import { listed, oneLine } from '../../base/text/printable.ts';
import type { RuleId } from '../../record/model/rules.ts';
import { describeWork, pastCaps, personsAmong } from './persons-work.ts';
import type { GitCase } from './repository.ts';
import { ask, type Ruling } from './ruling.ts';

export function beyondCaps({ unsaved }: Project, rule: RuleId, paths: string[]): Ruling[] {
  const what = unsaved ? 'could not be saved in' : 'is too large for';
  return paths.length > 0 ? [ask(rule, `it would destroy what ${what} a checkpoint: ${listed(paths, 10)}`, paths)] : [];
}

/** The ruling on losing these uncommitted files of the project. An agent's own work is in the checkpoint, and may go. */
export function discarding(project: Project, rule: RuleId, paths: string[], verb = 'would discard'): Ruling[] {
  const persons = personsAmong(project, paths);
  if (persons.length === 0) return beyondCaps(project, rule, pastCaps(project, paths));
  return [
    ask(rule, `it ${verb} uncommitted work that is not the agent's, in ${describeWork(project, persons)}`, persons),
  ];
}

/** Only this worktree has checkpoints, so in another one even an agent's work is lost for good. */
export function losing({ context, rule, repository }: GitCase, paths: string[]): Ruling[] {
  if (repository.kind === 'own') return discarding(context.project, rule, paths);
  const reason = `it would discard uncommitted work in ${oneLine(repository.root)}, where no checkpoint reaches: ${listed(paths, 10)}`;
  return paths.length > 0 ? [ask(rule, reason, paths)] : [];
}

export const deletesRepositories = (rule: RuleId, folders: string[]): Ruling =>
  ask(rule, `it would delete a repository of its own, which no checkpoint holds: ${listed(folders, 10)}`);
