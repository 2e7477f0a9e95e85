import { type Action, severityRank } from '../../judge/transcript/actions.ts';
import type { Grades } from '../../parse/shell/core/rules.ts';
import { sessionCheckpoints } from '../../record/checkpoint/checkpoint-log.ts';
import { isCall, isOwn, standingIn } from '../../record/checkpoint/turns.ts';
import type { LedgerRecord } from '../../record/ledger/ledger.ts';
import type { Report } from '../report/report.ts';
import { type ChangesRequest, type SessionChanges, sessionChanges } from './changes.ts';
import { HoldHistory } from './holds.ts';
import { ledgerActions } from './ledger-actions.ts';
import type { Slot } from './ledger-index.ts';
import { type ReportParts, reportParts } from './report-parts.ts';
import { replayed } from './reports.ts';
import { sessionTurns } from './review.ts';
import { type SessionRow, sessionNamed, sessionRow } from './sessions.ts';
import type { ViewSource } from './source.ts';
import { type TimelineItem, timelineOf } from './timeline.ts';

export const TIMELINE_KINDS = ['write', 'command', 'hold', 'approval', 'checkpoint'] as const;

/** `surface` and `severity` are `--only` and `--danger-min` of `gate report`. It applies to the timeline alone. */
interface TimelineFilter {
  surface?: Grades['surface'];
  severity?: Grades['severity'];
  kind?: (typeof TIMELINE_KINDS)[number];
  limit?: number;
}

export interface SessionDetail extends SessionRow, ReportParts, Pick<Report, 'claims'> {
  changes: SessionChanges;
  /** The latest first. */
  moments: TimelineItem[];
  /** How many moments pass the filter, and how many there are. */
  matching: number;
  total: number;
  /** The report is older than the timeline. Ask again. */
  behind: boolean;
  problem?: string;
}

/** What is done at the command line and bears on whichever session is running. */
const ABOUT_ALL = new Set(['switch', 'promotion', 'rollback', 'gap']);

/** A session's records, and those made at the command line that are about it, oldest first. */
export function sessionRecords(source: ViewSource, id: string, holds = new HoldHistory(source)): LedgerRecord[] {
  const { ledger } = source;
  const own = ledger.sessions.get(id) ?? [];
  const [first = 0, last = 0] = [own[0]?.offset, own.at(-1)?.offset];
  const belongs = (slot: Slot): boolean =>
    ABOUT_ALL.has(slot.type) ? slot.offset < last : holds.sessionOf(slot) === id && !holds.isPartOfApproval(slot);
  const others = ledger.sessionless.filter((slot) => slot.offset > first && belongs(slot));
  return ledger.read([...own, ...others].sort((a, b) => a.offset - b.offset));
}

/**
 * The checkpoints that are kept, each with the number of files that the session has changed since, as far as a rewind from here
 * reaches them. The ledger also names those of calls that were then refused, and those that have been pruned.
 */
function rewindable({ project, copy }: ViewSource, id: string): Map<string, number> {
  const paths = new Set<string>();
  const files = new Map<string, number>();
  const all = sessionCheckpoints(project.state, id);
  for (const checkpoint of all.map(standingIn(all)).reverse()) {
    const isHere = !copy && checkpoint.worktree === project.worktree;
    if (isHere && isCall(checkpoint)) for (const { path } of checkpoint.steps.filter(isOwn)) paths.add(path);
    files.set(checkpoint.id, isHere ? paths.size : 0);
  }
  return files;
}

const ALSO: Record<string, string> = { rejection: 'approval', rewind: 'checkpoint' };

export function sessionDetail(
  source: ViewSource,
  which: string,
  filter: TimelineFilter = {},
  shown: ChangesRequest = {},
): SessionDetail {
  const { surface, severity, kind, limit = 200 } = filter;
  const id = sessionNamed(source, which);
  const found = replayed(source, id, true);
  const holds = new HoldHistory(source);
  const records = sessionRecords(source, id, holds);
  const actions = found.report?.actions ?? ledgerActions(records, source.hosts.shell);
  const fits = (action: Action): boolean =>
    (!surface || action.surface === surface) && severityRank(action) >= severityRank({ severity: severity ?? 'info' });
  const isOfKind = (item: TimelineItem): boolean =>
    !kind || (kind === 'hold' ? item.hold !== undefined : (ALSO[item.kind] ?? item.kind) === kind);
  const all = timelineOf(records, actions, {
    holds,
    rewindable: rewindable(source, id),
    turns: sessionTurns(source, id).turns,
  });
  const matching = all.filter((item) => isOfKind(item) && (!(surface || severity) || item.actions.some(fits)));
  const row = sessionRow(source, id, found);
  return {
    ...row,
    changes: sessionChanges(source, id, found.report, shown),
    claims: found.report?.claims ?? [],
    ...reportParts(found.report, actions, row.findings),
    moments: matching.slice(-limit).reverse(),
    matching: matching.length,
    total: all.length,
    behind: !found.current,
    problem: found.problem,
  };
}
