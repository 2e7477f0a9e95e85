import { resolve } from 'node:path';
import { InputError } from '../../gate/base/errors/errors.ts';
import { inside, realPath } from '../../gate/base/repo/paths.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { count, listed, oneLine } from '../../gate/base/text/printable.ts';
import { withMentions } from '../../gate/flows/explore/text-dependents.ts';
import { type Dependents, dependentsOf } from '../../gate/parse/graph/dependents.ts';

export function describeDependents({
  dependents,
  own_uses = [],
  affected_tests,
  blast_radius,
  missing_evidence,
}: Dependents): string[] {
  const files = new Set(dependents.map(({ path }) => path)).size;
  const [known, unknown] =
    own_uses.length > 0
      ? ['Only its own file uses it.', 'No use was found in another file, but evidence is missing.']
      : ['Nothing in this worktree uses it.', 'No use was found, but evidence is missing.'];
  const none = missing_evidence.length > 0 ? unknown : known;
  const own = own_uses.length > 0 ? `, and ${own_uses.length} in its own` : '';
  return [
    ...[...own_uses, ...dependents].map(
      ({ path, line, symbol, approximate }) =>
        `${oneLine(path)}:${line}  ${oneLine(symbol)}${approximate ? '  (approximate)' : ''}`,
    ),
    files > 0
      ? `${count(dependents.length, 'use')} in ${count(files, 'file')}${own}; the blast radius is ${count(blast_radius, 'file')}.`
      : none,
    ...(affected_tests.length > 0 ? [`tests to run: ${listed(affected_tests, 20)}`] : []),
    ...missing_evidence.map((missing) => `missing evidence: ${oneLine(missing, 400)}`),
  ];
}

/** `target` is PATH or PATH#SYMBOL, from `cwd` or else from the root. */
export function dependentsAt(project: Project, cwd: string, target: string): Dependents {
  const exists = (path: string): boolean => statOf(resolve(cwd, path)) !== null;
  const split = exists(target) ? -1 : target.lastIndexOf('#');
  const [given, symbol] = split === -1 ? [target] : [target.slice(0, split), target.slice(split + 1)];
  const path = inside(project.root, realPath(resolve(exists(given) ? cwd : project.root, given)));
  if (!path)
    throw new InputError(`${oneLine(given)} is not a file in ${project.root}`, 'Name a source file of this worktree.');
  return withMentions(project, path, symbol || undefined, dependentsOf(project, path, symbol || undefined));
}
