import { basename, join } from 'node:path';
import { readHead } from '../../base/repo/head.ts';
import { inside, realPath } from '../../base/repo/paths.ts';
import { findPattern } from '../../base/repo/patterns.ts';
import { nameOf, placeOf } from '../../base/repo/place.ts';
import { checkoutAt, type Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import { isPersonsBeside } from '../../judge/command/persons-work.ts';
import { recordVersion } from '../../record/authorship/authorship.ts';
import type { CommandCall, Snapshot } from '../../record/authorship/open-calls.ts';
import { changesSince } from '../../record/checkpoint/compare.ts';
import { takeSnapshot } from '../../record/checkpoint/take.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { checkoutBeside, ownCheckouts } from '../../record/session/checkouts.ts';
import { readSession } from '../../record/session/session.ts';
import type { ShellCommand } from './command.ts';

// A worktree or a clone that the session made is watched around the commands that reach into it. So the agent's work there can
// be told from the person's, as it can in the project.

type Watched = NonNullable<CommandCall['elsewhere']>;

/** Takes a snapshot of each checkout of the session's making that a command names a file in, or runs an unknown program in. */
export function watchOwnCheckouts(context: SessionContext, { text, cwd, classification }: ShellCommand): Watched {
  const { project, caller } = context;
  const { effects, reach, checkouts } = classification;
  if (reach === 'nothing') return [];
  return ownCheckouts(readSession(project.state, caller.session)).flatMap((root): Watched => {
    const named = effects.flatMap(({ file }) => (file ? (inside(root, realPath(file.path)) ?? []) : []));
    const visited = reach === 'anywhere' && (inside(root, cwd) !== null || text.includes(basename(root)));
    const targets = visited ? ['**'] : named.map((path) => path || '**');
    if (root === project.root || targets.length === 0) return [];
    if (!checkoutAt(root))
      return checkouts.some((folder) => realPath(folder) === root) ? [{ root, tree: null, targets }] : [];
    // Nothing in a temp clone is guarded, so it does not matter whose it is.
    if (placeOf(context, join(root, 'file')).zone === 'scratch') return [];
    return [{ root, tree: takeSnapshot({ ...context, project: checkoutBeside(project, root) }), targets }];
  });
}

const untouched = (there: Project): Snapshot => ({
  head: readHead(there).commit,
  reflog: -1,
  files: [],
  mode: 0,
  dirty: [],
  skipped: [],
});

/** Records a command's changes in those checkouts as the session's, unless they build on work that is not an agent's. */
export function attributeOwnCheckouts(
  { project, caller }: SessionContext,
  call: CommandCall,
  changedWhileRunning: (absolute: string) => boolean,
): void {
  for (const { root, tree, targets } of (call.elsewhere ?? []).filter((entry) => checkoutAt(entry.root))) {
    const there = checkoutBeside(project, root);
    for (const { path, before, after } of changesSince(there, tree ?? untouched(there), call.movesBaseline).steps) {
      if (!findPattern(targets, path) || !changedWhileRunning(join(root, path))) continue;
      const name = nameOf(project, join(root, path));
      if (before !== null && tree?.dirty.includes(path)) {
        const old = readBlob(project.state, before);
        if (!old || isPersonsBeside(project, there, path, old)) continue;
      }
      const version = { hash: after, owner: 'session', session: caller.session, approved: false } as const;
      // The agent may go on from either worktree.
      recordVersion(project, name, before, version);
      recordVersion(there, path, before, version);
    }
  }
}
