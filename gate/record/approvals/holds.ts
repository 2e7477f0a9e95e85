import type { Project } from '../../base/repo/project.ts';
import { record } from '../ledger/ledger.ts';
import type { Context } from '../model/context.ts';
import { type ApprovalStore, type Hold, readApprovals, updateApprovals } from './approval-store.ts';

/** Whether a hold or an approval is about this id in this worktree. */
export const about =
  (project: Project, id: string) =>
  (entry: { id: string; worktree: string }): boolean =>
    entry.id === id && entry.worktree === project.worktree;

export const findHold = (project: Project, store: ApprovalStore, id: string): Hold | undefined =>
  store.holds.find(about(project, id));

export function dropHold(project: Project, store: ApprovalStore, id: string): void {
  store.holds = store.holds.filter((hold) => !about(project, id)(hold));
}

/** Ends the hold of a command that was allowed at the host's prompt. */
export function closeAllowed(project: Project, id: string): void {
  updateApprovals(project.state, (store) => {
    const hold = findHold(project, store, id);
    if (hold?.key) store.allowed = [...(store.allowed ?? []).filter((other) => other.id !== id), hold];
    dropHold(project, store, id);
  });
}

export type NewHold = Omit<Hold, 'worktree' | 'session' | 'at' | 'rules'>;

/** Puts a hold in `gate pending`, where it waits for an answer. */
export function placeHold({ project, caller }: Context, hold: NewHold): void {
  updateApprovals(project.state, (store) => {
    const earlier = findHold(project, store, hold.id);
    dropHold(project, store, hold.id);
    store.holds.push({
      ...hold,
      worktree: project.worktree,
      session: caller?.session ?? earlier?.session ?? null,
      at: Date.now(),
      rules: [...new Set([...(earlier?.rules ?? []), hold.rule])],
    });
  });
}

/** The holds that nobody has answered, in every worktree, oldest first. */
export const pendingHolds = (project: Project): Hold[] =>
  readApprovals(project.state).holds.filter((hold) => !hold.rejected);

/** The person's no: it withdraws any approval, and the same candidate or command is denied for a day. */
export function reject(context: Context, hold: NewHold): void {
  const { project } = context;
  updateApprovals(project.state, (store) => {
    store.approvals = store.approvals.filter((approval) => !about(project, hold.id)(approval));
  });
  placeHold(context, { ...hold, rejected: true });
  record(project.state, { type: 'rejection', id: hold.id }, context.caller?.session);
}
