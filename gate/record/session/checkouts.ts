import { inside, realPath } from '../../base/repo/paths.ts';
import { openProject, type Project } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import type { SessionContext } from '../model/context.ts';
import { firstTime, type Session } from './session.ts';

const MADE = 'made-checkout:';

/** Notes the worktrees and clones that a command is about to make. Work in those is meant, and is no slip of a path. */
export function noteCheckouts(context: SessionContext, folders: string[]): void {
  const fresh = folders.filter((folder) => !statOf(folder));
  firstTime(
    context,
    fresh.map((folder) => MADE + realPath(folder)),
  );
}

export const ownCheckouts = (session: Session | null): string[] =>
  (session?.once ?? []).flatMap((key) => (key.startsWith(MADE) ? key.slice(MADE.length) : []));

export const inOwnCheckout = (session: Session | null, absolute: string): boolean =>
  ownCheckouts(session).some((folder) => inside(folder, absolute) !== null);

/** Another checkout, with what gate stores about it kept in this project's state even if it is a clone. */
export function checkoutBeside(project: Project, root: string): Project {
  const other = openProject(root, project.state.dry);
  return other.state.dir === project.state.dir ? other : { ...other, worktree: root, state: project.state };
}
