import { join } from 'node:path';
import { looksLikeOutput } from '../../base/repo/build-output.ts';
import { wouldClean } from '../../base/repo/git/files.ts';
import { dirtyFiles } from '../../base/repo/git/status.ts';
import { inside } from '../../base/repo/paths.ts';
import { nameOf } from '../../base/repo/place.ts';
import { contentsOf } from '../../base/repo/walk.ts';
import { listed } from '../../base/text/printable.ts';
import { createdByAgent } from '../../record/authorship/authorship.ts';
import { rebuiltTest } from '../../record/checkpoint/loose-files.ts';
import { checkoutBeside } from '../../record/session/checkouts.ts';
import { deletesRepositories, losing } from './discard.ts';
import { stashed } from './git-stash.ts';
import { bystanderRulings } from './paths.ts';
import type { GitCase } from './repository.ts';
import { ask, onceSaved, type Ruling } from './ruling.ts';

/** git itself says what it would clean. Ignored files that are named like build output pass once they are saved. */
export function cleans(found: GitCase): Ruling[] {
  const { context, rule, subject, repository } = found;
  const { cwd, root } = repository;
  const paths = wouldClean(cwd, subject.flags, subject.names ?? []);
  const name = (path: string): string => inside(root, path) ?? path;
  const { files, repositories, cut } = contentsOf(paths, rebuiltTest(checkoutBeside(context.project, root)));
  if (repositories.length > 0) return [deletesRepositories(rule, repositories.map(name))];
  const untracked = dirtyFiles(cwd)
    .filter((file) => file.untracked)
    .map(({ path }) => path);
  const taken = untracked.filter((path) => paths.some((top) => inside(top, join(root, path)) !== null));
  const known = new Set(untracked);
  const ignored = files
    .map(name)
    .filter((path) => !known.has(path) && !looksLikeOutput(path) && !path.endsWith('.DS_Store'));
  const unsaved = ignored.filter((path) => repository.kind !== 'own' || !createdByAgent(context.project, path));
  const reason = `it would delete ignored files that no build makes again: ${listed(unsaved, 10)}`;
  // Cleaning up its own file in a forbidden area is how an agent mends that fault.
  const counts = (guard: string): boolean => guard === 'gate.control' || guard.startsWith('protected.');
  return [
    ...onceSaved(rule, [
      ...files.map((path) => nameOf(context.project, path)),
      ...cut.map((path) => `${nameOf(context.project, path)}/`),
    ]),
    ...(stashed(found, 'untracked') ? [] : losing(found, taken)),
    ...(unsaved.length > 0 ? [ask(rule, reason, unsaved)] : []),
    ...(repository.kind === 'own' ? bystanderRulings(context, [...taken, ...ignored], counts) : []),
  ];
}
