import type { Project } from '../../base/repo/project.ts';
import type { Caller, SessionContext } from '../model/context.ts';
import type { Bounds, Policy } from '../model/policy.ts';
import { boundsWays } from '../policy/loosening.ts';
import { loadPolicy } from '../policy/policy.ts';
import { isSameScope, withTask } from '../policy/task-scope.ts';
import { readSession, type Session, updateSession } from './session.ts';

/** The policy for a call. A session takes the scope of the worktree where it began into any other, such as a subagent's. */
export function policyFor(project: Project, caller: Caller | null): Policy {
  const policy = loadPolicy(project);
  const others = policy.local.scopes?.filter(({ worktree }) => worktree !== project.worktree) ?? [];
  const home = caller && others.length > 0 ? readSession(project.state, caller.session)?.home : undefined;
  const brought = others.find(({ worktree }) => worktree === home);
  if (!brought) return policy;
  const fileBounds = withTask(policy.fileBounds, brought);
  return { ...policy, fileBounds, bounds: withTask(fileBounds, policy.task) };
}

const hasBudget = (bounds: Bounds | null): boolean => (bounds?.maxFiles ?? bounds?.maxLines ?? null) !== null;

/** Records the bounds in force as the session's, and says whether they are news to it. */
export function noteBounds(context: SessionContext, { bounds: known = [] }: Session): boolean {
  const { bounds } = context.policy;
  const last = known.at(-1)?.bounds ?? null;
  const isSame = isSameScope(last, bounds);
  if (known.length > 0 && isSame && JSON.stringify(last?.tolerance) === JSON.stringify(bounds?.tolerance)) return false;
  // Going from one worktree to another is no new task, however their bounds differ.
  const { worktree } = context.project;
  const before = known.findLast((entry) => entry.worktree === worktree);
  const newTask = before ? !hasBudget(before.bounds) || boundsWays(before.bounds, bounds).length > 0 : !hasBudget(last);
  updateSession(context, (session) => {
    session.bounds = [...(session.bounds ?? []), { bounds, newTask, worktree }];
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
