import { join, resolve } from 'node:path';
import { isRegenerated } from '../checkpoint/caps.ts';
import { entryBytes } from '../project/entry.ts';
import { fields, git, ignoredAmong, readObjects } from '../project/git.ts';
import { inside } from '../project/paths.ts';
import { checkoutAt } from '../project/project.ts';
import { dirtyFiles } from '../project/status.ts';
import { createdByAgent } from '../session/authorship.ts';
import { count, listed, oneLine } from '../text/printable.ts';
import { discarding } from './discard.ts';
import { contentsOf } from './disk.ts';
import { pathRulings } from './paths.ts';
import { commitOf, type GitCase, query, type Seen } from './repository.ts';
import { ask, type Ruling } from './ruling.ts';
import { isPersons } from './work.ts';

const stashed = ({ earlier }: GitCase, flag: string): boolean =>
  earlier.some(
    ({ rule, git: subject, link }) => rule === 'git.stash' && !link.conditional && subject?.flags.includes(flag),
  );

/** Only this worktree has checkpoints, so in another one even an agent's work is lost for good. */
function losing({ context, rule, repository }: GitCase, paths: string[]): Ruling[] {
  if (repository.kind === 'own') return discarding(context.project, rule, paths);
  const reason = `it would discard uncommitted work in ${oneLine(repository.root)}, where no checkpoint reaches: ${listed(paths, 10)}`;
  return paths.length > 0 ? [ask(rule, reason, paths)] : [];
}

function stashFiles({ cwd }: Seen, commit: string): [path: string, object: string][] {
  const changed = fields(git(cwd, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', `${commit}^1`, commit]));
  const untracked = commitOf(cwd, `${commit}^3`)
    ? fields(git(cwd, ['ls-tree', '-r', '-z', '--full-tree', '--name-only', `${commit}^3`]))
    : [];
  return [
    ...changed.map((path): [string, string] => [path, `${commit}:${path}`]),
    ...untracked.map((path): [string, string] => [path, `${commit}^3:${path}`]),
  ];
}

/** A stash may go if it is an agent's own, or if the worktree has the same content, as it does after `git stash apply`. */
function stashRulings({ context, rule, repository }: GitCase, entries: string[]): Ruling[] {
  return entries.flatMap((entry) => {
    const name = /^\d+$/.test(entry) ? `stash@{${entry}}` : entry;
    const commit = commitOf(repository.cwd, name);
    if (commit === undefined) return [];
    const files = stashFiles(repository, commit);
    const contents = readObjects(
      repository.root,
      files.map(([, object]) => object),
    );
    const lost = files
      .filter(([path], index) => {
        const bytes = contents[index];
        if (!bytes || entryBytes(join(repository.root, path))?.equals(bytes)) return false;
        return repository.kind !== 'own' || isPersons(context.project, path, bytes);
      })
      .map(([path]) => path);
    const reason = `it would lose ${oneLine(name)} (${commit.slice(0, 7)}), whose work is not the agent's: ${listed(lost, 10)}`;
    return lost.length > 0 ? [ask(rule, reason, [commit])] : [];
  });
}

export function dropsStash(found: GitCase): Ruling[] {
  const { subject, repository } = found;
  const every = subject.names === null || subject.flags.includes('all');
  const fresh = stashed(found, 'push') || stashed(found, 'save') ? dirtyFiles(repository.cwd) : [];
  const work = fresh.filter(({ untracked }) => !untracked || stashed(found, 'untracked')).map(({ path }) => path);
  // A stash that this same command line makes is the one on top.
  if (work.length > 0 && !every) return stashed(found, 'apply') ? [] : losing(found, work);
  if (stashed(found, 'apply') && !every) return [];
  return [
    ...losing(found, work),
    ...stashRulings(found, every ? query(repository.cwd, 'stash', 'list', '--format=%gd') : (subject.names ?? [])),
  ];
}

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

/** git itself says what it would clean. A checkpoint holds no ignored file that a command does not name. */
export function cleans(found: GitCase): Ruling[] {
  const { context, rule, subject, repository } = found;
  const { cwd, root } = repository;
  const output = git(
    cwd,
    ['-c', 'core.quotePath=false', 'clean', '-n', ...subject.flags, '--', ...(subject.names ?? [])],
    { accept: [1] },
  );
  const paths = [...output.toString().matchAll(/^Would remove "?(.*?)"?$/gm)].map(([, path = '']) =>
    resolve(cwd, path.replace(/\\(["\\])/g, '$1')),
  );
  const name = (path: string): string => inside(root, path) ?? path;
  const { files, repositories } = contentsOf(paths, (folder) => isRegenerated(name(folder)));
  if (repositories.length > 0)
    return [
      ask(
        rule,
        `it would delete a repository of its own, which no checkpoint holds: ${listed(repositories.map(name), 10)}`,
      ),
    ];
  const untracked = dirtyFiles(cwd)
    .filter((file) => file.untracked)
    .map(({ path }) => path);
  const taken = untracked.filter((path) => paths.some((top) => inside(top, join(root, path)) !== null));
  const known = new Set(untracked);
  const ignored = files
    .map(name)
    .filter((path) => !known.has(path) && !isRegenerated(path) && !path.endsWith('.DS_Store'));
  const unsaved = ignored.filter((path) => repository.kind !== 'own' || !createdByAgent(context.project, path));
  const targets =
    repository.kind === 'own'
      ? [...taken, ...ignored].map((path) => ({ path: join(root, path), glob: false, action: 'delete' as const }))
      : [];
  // Cleaning up its own file in a forbidden area is how an agent mends that fault.
  const guarded = pathRulings(context, targets).filter(
    (ruling) => ruling.rule === 'gate.control' || ruling.rule.startsWith('protected.'),
  );
  return [
    ...(stashed(found, 'untracked') ? [] : losing(found, taken)),
    ...(unsaved.length > 0
      ? [
          ask(
            rule,
            `it would delete ignored files that no checkpoint holds and no build regenerates: ${listed(unsaved, 10)}`,
            unsaved,
          ),
        ]
      : []),
    // Here gate's own settings are a bystander, so the person may still allow it.
    ...guarded.map(
      (ruling): Ruling => (ruling.rule === 'gate.control' ? ask('protected.host-settings', ruling.reason) : ruling),
    ),
  ];
}

/** `git stash --all` takes ignored files away too, and a clone's own host settings are among them. */
export function stashesSettings({ context, subject, repository }: GitCase): Ruling[] {
  if (!subject.flags.includes('ignored') || repository.kind !== 'own') return [];
  const { root } = context.project;
  const ignored = ignoredAmong(root, context.hosts.projectSettings);
  return pathRulings(
    context,
    [...ignored].map((path) => ({ path: join(root, path), glob: false, action: 'delete' })),
  )
    .filter(({ rule }) => rule === 'gate.control')
    .map(({ reason }) => ask('protected.host-settings', reason));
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
