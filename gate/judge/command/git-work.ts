import { join, resolve } from 'node:path';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { fields, git, readObjects } from '../../base/repo/git.ts';
import { checkoutAt } from '../../base/repo/project.ts';
import { dirtyFiles } from '../../base/repo/status.ts';
import { count, listed, oneLine } from '../../base/text/printable.ts';
import { losing } from './discard.ts';
import { stashed, stashRulings } from './git-stash.ts';
import { type GitCase, query } from './repository.ts';
import { ask, type Ruling } from './ruling.ts';

/** A hard reset, a forced switch, or a checkout or restore of paths. */
export function discardsChanges(found: GitCase): Ruling[] {
  const { rule, subject, repository, earlier } = found;
  if (stashed(found, 'whole') && !stashed(found, 'pop')) return [];
  const changesIndex = earlier.some((effect) => effect.rule === 'git.local');
  const fromIndex =
    rule === 'git.discard' && subject.source === undefined && !subject.flags.includes('staged') && !changesIndex;
  const dirty = dirtyFiles(repository.cwd, subject.names ?? []);
  const adds = earlier.some((effect) => effect.rule === 'git.local' && /^(add|stage)\b/.test(effect.target));
  // An untracked file goes only if the commit that is checked out has one of the same name.
  const { source } = subject;
  const others = source === undefined ? [] : dirty.filter(({ untracked }) => untracked);
  const objects = readObjects(
    repository.root,
    others.map(({ path }) => `${source}:${path}`),
  );
  const overwritten = new Set(others.filter((_, index) => objects[index]));
  const lost = dirty.filter((file) =>
    file.untracked ? (adds && rule !== 'git.discard') || overwritten.has(file) : file.unstaged || !fromIndex,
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
  ];
}

/** Giving up a merge, a rebase or one of their kin drops the conflicts that were resolved so far. */
export function abandonsResolutions(found: GitCase): Ruling[] {
  const { root, kind } = found.repository;
  if (kind !== 'own') return [];
  const rows = fields(git(root, ['ls-files', '-z', '--unmerged', '--resolve-undo']));
  const conflicted = new Set(rows.map((row) => row.slice(row.indexOf('\t') + 1)));
  const isResolved = (path: string): boolean => !entryBytes(join(root, path))?.includes('<<<<<<< ');
  const resolved = [...conflicted].filter(isResolved);
  const dirty = resolved.length > 0 ? dirtyFiles(root).map(({ path }) => path) : [];
  return losing(
    found,
    resolved.filter((path) => dirty.includes(path)),
  );
}

/** Without force, git refuses to remove a worktree that has changes. */
export function removesWorktree({ rule, subject, repository }: GitCase): Ruling[] {
  if (!subject.flags.includes('force')) return [];
  const folders = query(repository.cwd, 'worktree', 'list', '--porcelain').flatMap(
    (line) => /^worktree (.*)/.exec(line)?.[1] ?? [],
  );
  const isNamed = (folder: string): boolean =>
    subject.names?.some((name) => resolve(repository.cwd, name) === resolve(folder) || folder.endsWith(`/${name}`)) ??
    true;
  return folders
    .slice(1)
    .filter((folder) => isNamed(folder) && checkoutAt(folder))
    .flatMap((folder) => {
      const paths = dirtyFiles(folder).map(({ path }) => path);
      const reason = `the worktree ${oneLine(folder)} has uncommitted work in ${count(paths.length, 'file')}: ${listed(paths, 10)}`;
      return paths.length > 0 ? [ask(rule, reason, paths)] : [];
    });
}

export function discardsSubmodule({ rule, subject, repository }: GitCase): Ruling[] {
  const status = git(repository.cwd, [
    'status',
    '--porcelain=v2',
    '-z',
    '--ignore-submodules=none',
    '--',
    ...(subject.names ?? []),
  ]);
  const dirty = fields(status).flatMap((entry) => /^1 .. S.(?:M.|.U) (?:\S+ ){5}(.*)/s.exec(entry)?.[1] ?? []);
  return dirty.length > 0
    ? [ask(rule, `it would discard changes in a submodule, which no checkpoint holds: ${listed(dirty, 10)}`)]
    : [];
}
