import * as z from 'zod/mini';
import { type Format, readDocument, updateDocument } from '../../base/state/document.ts';
import type { State } from '../../base/state/state.ts';
import { candidateFileShape } from '../model/candidate.ts';

const NAME = 'approvals.json';
export const DAY_MS = 86_400_000;
const HOLD_MS = 7 * DAY_MS;
const APPLIED_MS = 30 * 60_000;
const MAX_HOLDS = 200;
const MAX_ALLOWED = 20;

const approvedFile = () =>
  z.extend(candidateFileShape(), {
    /** The call that is about to write the file. */
    reserved: z.optional(z.object({ call: z.string(), at: z.number() })),
    /** `session` is null when the file was written by `gate apply` outside any session. */
    spent: z.optional(z.object({ session: z.nullable(z.string()), at: z.number() })),
  });

const approval = () =>
  z.object({
    id: z.string(),
    by: z.enum(['person', 'gate']),
    worktree: z.string(),
    head: z.nullable(z.string()),
    expires: z.number(),
    /** What the assessment said at the time, against which a later one is judged no worse. */
    decision: z.string(),
    rule: z.string(),
    expected_loss: z.number(),
    /** Empty for the approval of a command. */
    files: z.array(approvedFile()),
  });

const hold = () =>
  z.object({
    id: z.string(),
    kind: z.enum(['write', 'command']),
    worktree: z.string(),
    session: z.nullable(z.string()),
    at: z.number(),
    decision: z.string(),
    rule: z.string(),
    reason: z.string(),
    /** Every rule that has held it so far. */
    rules: z.array(z.string()),
    paths: z.array(z.string()),
    /** With secrets masked. */
    command: z.optional(z.string()),
    /** For a command that can be approved for always: what it is known by then. */
    key: z.optional(z.string()),
    /** The person said no. */
    rejected: z.optional(z.boolean()),
  });

const shape = () =>
  z.object({
    approvals: z.array(approval()),
    holds: z.array(hold()),
    /** The last commands that were allowed at the host's prompt, which can still be approved for always. */
    allowed: z.optional(z.array(hold())),
  });

export type ApprovedFile = z.infer<ReturnType<typeof approvedFile>>;
export type Approval = z.infer<ReturnType<typeof approval>>;
export type Hold = z.infer<ReturnType<typeof hold>>;
/** Approvals and unanswered holds share one file, so that one lock covers turning a hold into an approval. */
export type ApprovalStore = z.infer<ReturnType<typeof shape>>;
const FORMAT: Format<ApprovalStore> = { version: 1, shape };

function current({ approvals, holds, allowed }: ApprovalStore): ApprovalStore {
  const now = Date.now();
  // What `gate apply` spent is kept a while, because the hook recognises the command's writes by it.
  const isSettled = ({ spent }: ApprovedFile): boolean =>
    spent !== undefined && (spent.session !== null || now - spent.at > APPLIED_MS);
  return {
    approvals: approvals.filter(({ expires, files }) => expires > now && !(files.length > 0 && files.every(isSettled))),
    holds: holds.filter(({ at, rejected }) => now - at < (rejected ? DAY_MS : HOLD_MS)).slice(-MAX_HOLDS),
    allowed: allowed?.filter(({ at }) => now - at < HOLD_MS).slice(-MAX_ALLOWED),
  };
}

export function readApprovals(state: State): ApprovalStore {
  return current(readDocument(state, NAME, FORMAT) ?? { approvals: [], holds: [] });
}

export function updateApprovals<R>(state: State, change: (store: ApprovalStore) => R): R {
  return updateDocument(state, NAME, FORMAT, { approvals: [], holds: [] }, (store) =>
    change(Object.assign(store, current(store))),
  );
}
