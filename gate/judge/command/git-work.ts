import { join, resolve } from 'node:path';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { linkedWorktrees } from '../../base/repo/git/config.ts';
import { conflictedFiles, trackedAmong } from '../../base/repo/git/files.ts';
import { pathsBetween, readObjects } from '../../base/repo/git/objects.ts';
import { commitOf } from '../../base/repo/git/refs.ts';
import { dirtyFiles, dirtySubmodules, ignoredEntries } from '../../base/repo/git/status.ts';
import { readHead } from '../../base/repo/head.ts';
import { realPath, withParents } from '../../base/repo/paths.ts';
import { nameOf } from '../../base/repo/place.ts';
import { checkoutAt } from '../../base/repo/project.ts';
import { count, listed, oneLine } from '../../base/text/printable.ts';
import type { Effect, FileTarget } from '../../parse/shell/core/effect.ts';
import { ignoredData } from '../../record/checkpoint/loose-files.ts';
import { checkoutBeside } from '../../record/session/checkouts.ts';
import { losing, lostElsewhere } from './discard.ts';
import { stashed, stashRulings } from './git-stash.ts';
import { pathRulings } from './paths.ts';
import type { GitCase } from './repository.ts';
import { askEachTime, onceSaved, type Ruling } from './ruling.ts';

const adds = (earlier: Effect[]): boolean =>
  earlier.some(({ rule, target }) => rule === 'git.local' && /^(add|stage)\b/.test(target));

/** A hard reset, a forced switch, or a checkout or restore of paths. */
export function discardsChanges(found: GitCase): Ruling[] {
  const { rule, subject, repository, earlier } = found;
  if (stashed(found, 'whole') && !stashed(found, 'pop')) return [];
  const changesIndex = earlier.some((effect) => effect.rule === 'git.local');
  const fromIndex =
    rule === 'git.discard' && subject.source === undefined && !subject.flags.includes('staged') && !changesIndex;
  const dirty = dirtyFiles(repository.cwd, subject.names ?? []);
  // An untracked file goes only if the commit that is checked out has one of the same name.
  const { source } = subject;
  const others = source === undefined ? [] : dirty.filter(({ untracked }) => untracked);
  const objects = readObjects(
    repository.root,
    others.map(({ path }) => `${source}:${path}`),
  );
  const overwritten = new Set(others.filter((_, index) => objects[index]));
  const lost = dirty.filter((file) =>
    file.untracked ? (adds(earlier) && rule !== 'git.discard') || overwritten.has(file) : file.unstaged || !fromIndex,
  );
  const popped = earlier.flatMap(({ git: other }) =>
    other?.flags.includes('pop') && !stashed(found, 'push') ? (other.names ?? []) : [],
  );
  return [
    ...losing(
      found,
      lost.map(({ path }) => path),
    ),
    ...stashRulings(found, popped),
    ...(rule === 'git.reset-hard' ? overwritesIgnored(found, source) : []),
  ];
}

/** `git rm` touches only tracked files, and without force none that has changes. */
export function removesTracked(found: GitCase): Ruling[] {
  const { context, subject, repository, earlier } = found;
  const { cwd, root } = repository;
  const { names } = subject;
  const removed = (names === null ? [] : trackedAmong(cwd, names)).map(
    (path): FileTarget => ({ path: join(root, path), glob: false, action: 'delete' }),
  );
  const guarded = pathRulings(context, removed);
  if (!subject.flags.includes('force') || (stashed(found, 'whole') && !stashed(found, 'pop'))) return guarded;
  const lost = dirtyFiles(cwd, names ?? []).filter(({ untracked }) => !untracked || adds(earlier));
  return [
    ...guarded,
    ...losing(
      found,
      lost.map(({ path }) => path),
    ),
    ...discardsSubmodule(found),
  ];
}

/** Giving up a merge, a rebase or one of their kin drops the conflicts that were resolved so far. */
export function abandonsResolutions(found: GitCase): Ruling[] {
  const { root, kind } = found.repository;
  if (kind !== 'own') return [];
  const isResolved = (path: string): boolean => !entryBytes(join(root, path))?.includes('<<<<<<< ');
  const resolved = conflictedFiles(root).filter(isResolved);
  const dirty = resolved.length > 0 ? dirtyFiles(root).map(({ path }) => path) : [];
  return losing(
    found,
    resolved.filter((path) => dirty.includes(path)),
  );
}

/** Without force, git refuses to remove a worktree in which it sees changes. Its config can hide untracked files from that. */
export function removesWorktree({ context, rule, subject, repository }: GitCase): Ruling[] {
  const { project } = context;
  const isNamed = (folder: string): boolean =>
    subject.names?.some((name) => resolve(repository.cwd, name) === resolve(folder) || folder.endsWith(`/${name}`)) ??
    true;
  return linkedWorktrees(repository.cwd)
    .filter((folder) => isNamed(folder) && checkoutAt(folder))
    .flatMap((folder) => {
      const root = realPath(folder);
      const dirty = dirtyFiles(root).map(({ path }) => path);
      const taken = [...dirty, ...ignoredData(checkoutBeside(project, root))];
      const paths = subject.flags.includes('force') ? lostElsewhere(context, root, dirty) : [];
      const reason = `the worktree ${oneLine(folder)} has uncommitted work in ${count(paths.length, 'file')}: ${listed(paths, 10)}`;
      return [
        ...onceSaved(
          rule,
          taken.map((path) => `${nameOf(project, root)}/${path}`),
        ),
        ...(paths.length > 0 ? [askEachTime(rule, reason, paths)] : []),
      ];
    });
}

/** git overwrites an ignored file without a word when it checks out a commit that has one of that name. */
export function overwritesIgnored({ context, rule, repository }: GitCase, revision: string | undefined): Ruling[] {
  const { root, kind } = repository;
  const ignored = new Set(kind === 'own' && revision !== undefined && revision !== 'HEAD' ? ignoredEntries(root) : []);
  const commit = ignored.size > 0 ? commitOf(root, revision === '-' ? '@{-1}' : String(revision)) : undefined;
  if (commit === undefined) return [];
  const brought = pathsBetween(root, readHead(context.project).commit, commit);
  return onceSaved(
    rule,
    brought.filter((path) => withParents(path).some((part) => ignored.has(part))),
  );
}

export function discardsSubmodule({ rule, subject, repository }: GitCase): Ruling[] {
  const dirty = dirtySubmodules(repository.cwd, subject.names ?? []);
  return dirty.length > 0 ? [askEachTime(rule, `it would discard changes in a submodule: ${listed(dirty, 10)}`)] : [];
}
