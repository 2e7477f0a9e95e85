import type { Project } from '../../base/repo/project.ts';
import { record } from '../ledger/ledger.ts';
import type { Context } from '../model/context.ts';
import { type Book, type Hold, readBook, updateBook } from './approval-store.ts';

/** Whether a hold or an approval is about this id in this worktree. */
export const about =
  (project: Project, id: string) =>
  (entry: { id: string; worktree: string }): boolean =>
    entry.id === id && entry.worktree === project.worktree;

export const findHold = (project: Project, book: Book, id: string): Hold | undefined =>
  book.holds.find(about(project, id));

export function dropHold(project: Project, book: Book, id: string): void {
  book.holds = book.holds.filter((hold) => !about(project, id)(hold));
}

export type NewHold = Omit<Hold, 'worktree' | 'session' | 'at' | 'rules'>;

/** Puts a hold in `gate pending`, where it waits for an answer. */
export function placeHold({ project, caller }: Context, hold: NewHold): void {
  updateBook(project.state, (book) => {
    const earlier = findHold(project, book, hold.id);
    dropHold(project, book, hold.id);
    book.holds.push({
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
  readBook(project.state).holds.filter((hold) => !hold.rejected);

/** The person's no: it withdraws any approval, and the same candidate or command is denied for a day. */
export function reject(context: Context, hold: NewHold): void {
  const { project } = context;
  updateBook(project.state, (book) => {
    book.approvals = book.approvals.filter((approval) => !about(project, hold.id)(approval));
  });
  placeHold(context, { ...hold, rejected: true });
  record(project.state, { type: 'rejection', id: hold.id }, context.caller?.session);
}
