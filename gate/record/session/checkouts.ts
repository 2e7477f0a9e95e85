import { inside, realPath } from '../../base/repo/paths.ts';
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

export const inOwnCheckout = (session: Session | null, absolute: string): boolean =>
  session?.once.some((key) => key.startsWith(MADE) && inside(key.slice(MADE.length), absolute) !== null) === true;
