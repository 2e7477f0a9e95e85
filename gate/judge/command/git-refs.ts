import { countOrphans, mergeBase } from '../../base/repo/git/history.ts';
import { pathsBetween } from '../../base/repo/git/objects.ts';
import { commitOf, refBehind } from '../../base/repo/git/refs.ts';
import { count, oneLine } from '../../base/text/printable.ts';
import type { GitCase } from './repository.ts';
import { ask, askEachTime, type Ruling } from './ruling.ts';

/** Whether a branch that stays has every file as `tip` changed it, as after a squash merge. */
function wasSquashed(root: string, tip: string, deleted: string[]): boolean {
  const homes = [
    refBehind(root, 'HEAD') ?? [],
    'refs/heads/main',
    'refs/heads/master',
    'refs/remotes/origin/HEAD',
  ].flat();
  return [...new Set(homes)].some((ref) => {
    const home = deleted.includes(ref) ? undefined : commitOf(root, ref);
    const base = home && mergeBase(root, tip, home);
    if (!home || !base) return false;
    const [changed, differing] = [pathsBetween(root, base, tip), new Set(pathsBetween(root, tip, home))];
    return changed.length > 0 && !changed.some((path) => differing.has(path));
  });
}

/** A branch or tag may go, or be moved, while some other ref still reaches its commits or has what they changed. */
export function losesCommits({ rule, subject, repository: { cwd, root } }: GitCase): Ruling[] {
  const { names, flags, source } = subject;
  const tags = rule === 'git.tag-delete';
  if (!tags && flags.length === 0) return [];
  if (names === null)
    return [
      askEachTime(rule, 'gate cannot tell which refs it deletes, and they may hold commits that nothing else does'),
    ];
  const refs = names.map((name) => (name.startsWith('refs/') ? name : `refs/${tags ? 'tags' : 'heads'}/${name}`));
  const kept = source === undefined ? undefined : commitOf(cwd, source);
  return refs.flatMap((ref, index) => {
    const tip = commitOf(cwd, ref);
    if (tip === undefined) return [];
    const only = countOrphans(cwd, tip, refs, kept);
    const reason = `${oneLine(names[index] ?? ref)} (${tip.slice(0, 7)}) has ${count(only, 'commit')} that no other branch, tag or remote has`;
    return only > 0 && (tags || !wasSquashed(root, tip, refs)) ? [ask(rule, reason, [tip])] : [];
  });
}
