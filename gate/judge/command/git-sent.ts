import { firstCommitWith, unsentObjects } from '../../base/repo/git/history.ts';
import { blobSizes } from '../../base/repo/git/objects.ts';
import { existingAmong } from '../../base/repo/git/refs.ts';
import { realPath } from '../../base/repo/paths.ts';
import { checkoutAt, findCheckout } from '../../base/repo/project.ts';
import { takenBy } from './git-lease.ts';
import type { Push } from './git-push-plan.ts';
import { type Leak, newLeaks, SCAN, type Scan, scan } from './leaks.ts';

const MAX_BASES = 5;

/** The revisions that a push sends. A branch or a tag that the command line has yet to make starts from what it names, or HEAD. */
function tipsOf(push: Push): string[] {
  const { cwd, refs, current, steps, updates } = push;
  const taken = steps.flatMap((step) => takenBy(step, push) ?? []);
  const [, start = 'HEAD'] =
    steps.findLast(({ kind, names }) => kind === 'create' && names?.[0] === current)?.names ?? [];
  const tips = updates.flatMap(({ source }) => {
    if (source === '') return [];
    const id = refs.ids.get(`refs/heads/${source}`) ?? refs.ids.get(source) ?? refs.ids.get(`refs/tags/${source}`);
    return source === current ? [id ?? start, ...taken] : (id ?? existingAmong(cwd, [source])[0] ?? 'HEAD');
  });
  return [...new Set(tips)].filter((tip) => !/^[-^]|\n/.test(tip));
}

/** The files that a push would send in versions that no remote has yet. */
export function unsentPaths(push: Push): string[] {
  const tips = push.refs.ids.size === 0 ? [] : tipsOf(push);
  const root = findCheckout(push.cwd)?.root ?? push.cwd;
  return tips.length === 0 ? [] : [...unsentObjects(root, tips, SCAN.commits).paths.values()];
}

/** The secrets in what a push would send that no remote has yet. A commit that a later one corrects is sent too. */
export function scanPush(push: Push): Scan {
  const { cwd, refs, steps, updates } = push;
  const isNew = steps.some(({ kind, cwd: folder }) => kind === 'start' && !checkoutAt(realPath(folder)));
  const tips = isNew || refs.ids.size === 0 ? [] : tipsOf(push);
  if (tips.length === 0) return { leaks: [], unread: [] };
  const root = findCheckout(cwd)?.root ?? cwd;
  const { commits, bases, paths } = unsentObjects(root, tips, SCAN.commits + 1);
  const sizes = blobSizes(root, [...paths.keys()]);
  const found = scan(
    root,
    [...sizes].map(([object, size]) => ({ path: paths.get(object) ?? '', object, size })),
  );
  const sent = [
    ...new Set([...updates.flatMap(({ tip }) => tip ?? []).slice(0, MAX_BASES), ...bases.slice(0, MAX_BASES)]),
  ];
  const older = commits.length > SCAN.commits ? [`the commits before the latest ${SCAN.commits}`] : [];
  return {
    leaks: newLeaks(root, sent, found.leaks),
    unread: [...older, ...found.unread],
    origin: ({ cargo: { object } }: Leak) => object && firstCommitWith(root, commits, object),
  };
}
