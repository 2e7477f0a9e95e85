import type { SessionContext } from '../model/context.ts';
import type { Bounds } from '../model/policy.ts';
import { boundsWays } from '../policy/loosening.ts';
import { isSameScope } from '../policy/task-scope.ts';
import { type Session, updateSession } from './session.ts';

const hasBudget = (bounds: Bounds | null): boolean => (bounds?.maxFiles ?? bounds?.maxLines ?? null) !== null;

/** Records the bounds in force as the session's, and says whether they are news to it. */
export function noteBounds(context: SessionContext, { bounds: known = [] }: Session): boolean {
  const { bounds } = context.policy;
  const last = known.at(-1)?.bounds ?? null;
  const isSame = isSameScope(last, bounds);
  if (known.length > 0 && isSame && JSON.stringify(last?.tolerance) === JSON.stringify(bounds?.tolerance)) return false;
  const newTask = !hasBudget(last) || boundsWays(last, bounds).length > 0;
  updateSession(context, (session) => {
    session.bounds = [...(session.bounds ?? []), { bounds, newTask }];
  });
  return !isSame;
}

/** The bounds that judge a session's files, as `verifyScope` takes them. `now` is for a session that has recorded none. */
export function boundsOfSession(
  session: Session | null,
  now: Bounds | null,
): { bounds: Bounds | null; earlier: Map<string, { bounds: Bounds | null; sameTask: boolean }> } {
  const all = session?.bounds ?? [];
  const start = all.findLastIndex(({ newTask }) => newTask);
  const earlier = (session?.changes ?? []).flatMap(({ path, under }) => {
    const then = under === undefined || under === all.length - 1 ? undefined : all[under];
    return then ? [[path, { bounds: then.bounds, sameTask: (under ?? 0) >= start }] as const] : [];
  });
  return { bounds: all.length > 0 ? (all.at(-1)?.bounds ?? null) : now, earlier: new Map(earlier) };
}
