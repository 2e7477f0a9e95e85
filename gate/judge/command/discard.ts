import { join } from 'node:path';
import { latestTips } from '../../base/repo/git/refs.ts';
import { differingFrom, dirtyFiles } from '../../base/repo/git/status.ts';
import { readHead } from '../../base/repo/head.ts';
import { nameOf } from '../../base/repo/place.ts';
import { checkoutAt, type Project } from '../../base/repo/project.ts';
import { listed, oneLine } from '../../base/text/printable.ts';
import type { Context } from '../../record/model/context.ts';
import type { RuleId } from '../../record/model/rules.ts';
import { checkoutBeside, inOwnCheckout } from '../../record/session/checkouts.ts';
import { readSession } from '../../record/session/session.ts';
import { describeWork, personsAmong } from './persons-work.ts';
import type { GitCase } from './repository.ts';
import { ask, askEachTime, onceSaved, type Ruling } from './ruling.ts';

const MAX_BRANCHES = 10;

/** On a new orphan branch every file counts as added, though the branch that it was made from still has them. */
function notOnBranches(root: string, paths: string[]): string[] {
  const git = paths.length > 0 ? checkoutAt(root) : null;
  if (!git || readHead({ git }).commit !== null) return paths;
  const untracked = new Set(dirtyFiles(root).flatMap((file) => (file.untracked ? file.path : [])));
  return latestTips(root, MAX_BRANCHES).reduce((left, tip) => {
    const differing = new Set(left.length > 0 ? differingFrom(root, tip) : []);
    return left.filter((path) => untracked.has(path) || differing.has(path));
  }, paths);
}

/** The ruling on losing these uncommitted files of the project. An agent's own work is in the checkpoint, and may go. */
export function discarding(project: Project, rule: RuleId, dirty: string[], verb = 'would discard'): Ruling[] {
  const paths = notOnBranches(project.root, dirty);
  const persons = personsAmong(project, paths);
  if (persons.length === 0) return onceSaved(rule, paths);
  return [
    ...onceSaved(rule, paths),
    askEachTime(
      rule,
      `it ${verb} uncommitted work that is not the agent's, in ${describeWork(project, persons)}`,
      persons,
    ),
  ];
}

/**
 * Those of another checkout's uncommitted files that must not go unasked. That is all of them,
 * unless the session made the checkout and gate saw an agent do the work.
 */
export function lostElsewhere({ project, caller }: Context, root: string, dirty: string[]): string[] {
  const paths = notOnBranches(root, dirty);
  if (!caller || !inOwnCheckout(readSession(project.state, caller.session), root)) return paths;
  const there = checkoutBeside(project, root);
  const kept = new Set(personsAmong(there, paths, project));
  return paths.filter((path) => path.endsWith('/') || kept.has(path));
}

export function losing({ context, rule, repository }: GitCase, dirty: string[]): Ruling[] {
  if (repository.kind === 'own') return discarding(context.project, rule, dirty);
  const paths = lostElsewhere(context, repository.root, dirty);
  const reason = `it would discard uncommitted work in another checkout, ${oneLine(repository.root)}: ${listed(paths, 10)}`;
  const names = dirty.map((path) => nameOf(context.project, join(repository.root, path)));
  return [...onceSaved(rule, names), ...(paths.length > 0 ? [askEachTime(rule, reason, paths)] : [])];
}

export const deletesRepositories = (rule: RuleId, folders: string[]): Ruling =>
  ask(rule, `it would delete a repository of its own, which no checkpoint holds: ${listed(folders, 10)}`);
