import { join } from 'node:path';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { ignoredAmong } from '../../base/repo/git/files.ts';
import { pathsBetween, readObjects } from '../../base/repo/git/objects.ts';
import { commitOf, stashNames } from '../../base/repo/git/refs.ts';
import { dirtyFiles } from '../../base/repo/git/status.ts';
import { listed, oneLine } from '../../base/text/printable.ts';
import { ignoredData } from '../../record/checkpoint/loose-files.ts';
import { losing } from './discard.ts';
import { bystanderRulings } from './paths.ts';
import { isPersons } from './persons-work.ts';
import type { GitCase, Seen } from './repository.ts';
import { ask, onceSaved, type Ruling } from './ruling.ts';

/** Whether the command line has by now surely run `git stash` in this way. */
export const stashed = ({ earlier }: GitCase, flag: string): boolean =>
  earlier.some(
    ({ rule, git: subject, link }) => rule === 'git.stash' && !link.conditional && subject?.flags.includes(flag),
  );

function stashFiles({ cwd }: Seen, commit: string): [path: string, object: string][] {
  const changed = pathsBetween(cwd, `${commit}^1`, commit);
  const untracked = commitOf(cwd, `${commit}^3`) ? pathsBetween(cwd, null, `${commit}^3`) : [];
  return [
    ...changed.map((path): [string, string] => [path, `${commit}:${path}`]),
    ...untracked.map((path): [string, string] => [path, `${commit}^3:${path}`]),
  ];
}

/** A stash may go if it is an agent's own, or if the worktree has the same content, as it does after `git stash apply`. */
export function stashRulings({ context, rule, repository }: GitCase, entries: string[]): Ruling[] {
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
  const takesIgnored = stashed(found, 'ignored') && found.repository.kind === 'own';
  return [...onceSaved(found.rule, takesIgnored ? ignoredData(found.context.project) : []), ...dropsWork(found)];
}

function dropsWork(found: GitCase): Ruling[] {
  const { subject, repository } = found;
  const every = subject.names === null || subject.flags.includes('all');
  const fresh = stashed(found, 'push') || stashed(found, 'save') ? dirtyFiles(repository.cwd) : [];
  const work = fresh.filter(({ untracked }) => !untracked || stashed(found, 'untracked')).map(({ path }) => path);
  // A stash that this same command line makes is the one on top.
  if (work.length > 0 && !every) return stashed(found, 'apply') ? [] : losing(found, work);
  if (stashed(found, 'apply') && !every) return [];
  return [...losing(found, work), ...stashRulings(found, every ? stashNames(repository.cwd) : (subject.names ?? []))];
}

/** `git stash --all` takes ignored files away too, and a clone's own host settings are among them. */
export function stashesSettings({ context, subject, repository }: GitCase): Ruling[] {
  if (!subject.flags.includes('ignored') || repository.kind !== 'own') return [];
  const ignored = ignoredAmong(context.project.root, context.hosts.projectSettings);
  return bystanderRulings(context, [...ignored], (rule) => rule === 'gate.control');
}
