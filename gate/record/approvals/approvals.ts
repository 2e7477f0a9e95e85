import { readHead } from '../../base/repo/head.ts';
import type { Project } from '../../base/repo/project.ts';
import { record } from '../ledger/ledger.ts';
import { type CandidateFile, sameChange } from '../model/candidate.ts';
import type { Context } from '../model/context.ts';
import {
  type Approval,
  type ApprovalStore,
  type ApprovedFile,
  DAY_MS,
  readApprovals,
  updateApprovals,
} from './approval-store.ts';
import { about, dropHold } from './holds.ts';

const COMMAND_MS = 30 * 60_000;
/** A call that gate hears no more of does not keep its approval from a retry for longer than this. */
const RESERVATION_MS = 5 * 60_000;

type Grant = Pick<Approval, 'id' | 'by' | 'decision' | 'rule' | 'expected_loss'> & { files: CandidateFile[] };

export function grant({ project, caller }: Context, granted: Grant): void {
  const head = readHead(project).commit;
  const expires = Date.now() + (granted.files.length > 0 ? DAY_MS : COMMAND_MS);
  updateApprovals(project.state, (store) => {
    const earlier = store.approvals.find(about(project, granted.id));
    // Assessing a candidate again must not replace what a person gave with something weaker.
    if (granted.by === 'gate' && earlier?.by === 'person' && earlier.head === head && !isSpent(earlier)) return;
    store.approvals = store.approvals.filter((approval) => approval !== earlier);
    store.approvals.push({ ...granted, worktree: project.worktree, head, expires });
    dropHold(project, store, granted.id);
  });
  record(project.state, { type: 'approval', id: granted.id, by: granted.by, head }, caller?.session);
}

const isSpent = ({ files }: Approval): boolean => files.length > 0 && files.every((file) => file.spent);

const isFree = ({ spent, reserved }: ApprovedFile, call: string): boolean =>
  !spent && (!reserved || reserved.call === call || Date.now() - reserved.at > RESERVATION_MS);

/** The approvals that have every one of these files still unwritten: a person's first, then the newest. */
export function approvalsFor(project: Project, store: ApprovalStore, files: CandidateFile[]): Approval[] {
  const covers = (approval: Approval): boolean =>
    files.every((file) => approval.files.some((approved) => !approved.spent && sameChange(file, approved)));
  return store.approvals
    .filter((approval) => approval.worktree === project.worktree && covers(approval))
    .sort((a, b) => Number(b.by === 'person') - Number(a.by === 'person') || b.expires - a.expires);
}

/** Takes the files for one call. Of several calls at once, only one succeeds. */
export function reserve(project: Project, id: string, files: CandidateFile[], call: string): boolean {
  return updateApprovals(project.state, (store) => {
    const approved = store.approvals.find(about(project, id))?.files ?? [];
    const wanted = approved.filter((entry) => isFree(entry, call) && files.some((file) => sameChange(file, entry)));
    if (wanted.length < files.length) return false;
    for (const entry of wanted) entry.reserved = { call, at: Date.now() };
    return true;
  });
}

/**
 * Ends a call: spends the approvals of the files that landed, releases the rest that it had reserved, and drops the holds
 * on those files, whose bytes before are now gone.
 */
export function settleApprovals(
  { project, caller }: Pick<Context, 'project' | 'caller'>,
  landed: CandidateFile[],
  call?: string,
): void {
  const paths = new Set(landed.map(({ path }) => path));
  const isOvertaken = (hold: ApprovalStore['holds'][number]): boolean =>
    hold.worktree === project.worktree &&
    hold.kind === 'write' &&
    !hold.rejected &&
    hold.paths.some((path) => paths.has(path));
  const affected = (store: ApprovalStore): ApprovedFile[] =>
    store.approvals
      .filter((approval) => approval.worktree === project.worktree)
      .flatMap((approval) => approval.files)
      .filter((entry) => !entry.spent && (paths.has(entry.path) || (entry.reserved && entry.reserved.call === call)));

  const seen = readApprovals(project.state);
  if (affected(seen).length === 0 && !seen.holds.some(isOvertaken)) return;
  updateApprovals(project.state, (store) => {
    for (const entry of affected(store)) {
      if (landed.some((file) => sameChange(file, entry)))
        entry.spent = { session: caller?.session ?? null, at: Date.now() };
      if (entry.spent || entry.reserved?.call === call) entry.reserved = undefined;
    }
    store.holds = store.holds.filter((hold) => !isOvertaken(hold));
  });
}

/** Uses up a person's approval of a command. */
export function spendCommandApproval(project: Project, id: string): boolean {
  if (!readApprovals(project.state).approvals.some(about(project, id))) return false;
  return updateApprovals(project.state, (store) => {
    const approval = store.approvals.find(about(project, id));
    store.approvals = store.approvals.filter((other) => other !== approval);
    return approval !== undefined;
  });
}
