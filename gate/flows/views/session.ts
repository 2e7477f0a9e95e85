import { type Action, severityRank } from '../../judge/transcript/actions.ts';
import type { Grades } from '../../parse/shell/core/rules.ts';
import type { LedgerRecord } from '../../record/ledger/ledger.ts';
import { logOf } from '../report/log.ts';
import { isIrreversible } from '../report/render.ts';
import type { Report } from '../report/report.ts';
import { ledgerActions } from './ledger-actions.ts';
import { replayed } from './reports.ts';
import { type SessionRow, sessionNamed, sessionRow } from './sessions.ts';
import type { ViewSource } from './source.ts';
import { type TimelineItem, timelineOf } from './timeline.ts';

export const TIMELINE_KINDS = ['write', 'command', 'hold', 'approval', 'checkpoint'] as const;

/** `surface` and `severity` are `--only` and `--danger-min` of `gate report`. */
interface TimelineFilter {
  surface?: Grades['surface'];
  severity?: Grades['severity'];
  kind?: (typeof TIMELINE_KINDS)[number];
  limit?: number;
}

export interface SessionDetail extends SessionRow, Pick<Report, 'files' | 'claims'> {
  /** The gravest first. */
  irreversible: Action[];
  /** The latest first. */
  moments: TimelineItem[];
  /** How many moments pass the filter, and how many there are. */
  matching: number;
  total: number;
  /** The report is older than the timeline. Ask again. */
  behind: boolean;
  problem?: string;
}

/** A session's records, and those made at the command line since it began, oldest first. */
export function sessionRecords({ ledger }: ViewSource, id: string): LedgerRecord[] {
  const own = ledger.sessions.get(id) ?? [];
  const ids = new Set(own.map((slot) => slot.id));
  const [first = 0, last = 0] = [own[0]?.offset, own.at(-1)?.offset];
  const others = ledger.sessionless.filter(
    (slot) => slot.offset > first && (slot.offset < last || (slot.id && ids.has(slot.id))),
  );
  return ledger.read([...own, ...others].sort((a, b) => a.offset - b.offset));
}

const ALSO: Record<string, string> = { rejection: 'approval', rewind: 'checkpoint' };

export function sessionDetail(source: ViewSource, which: string, filter: TimelineFilter = {}): SessionDetail {
  const { surface, severity, kind, limit = 200 } = filter;
  const id = sessionNamed(source, which);
  const found = replayed(source, id, true);
  const records = sessionRecords(source, id);
  const actions = found.report?.actions ?? ledgerActions(records, source.hosts.shell);
  const fits = (action: Action): boolean =>
    (!surface || action.surface === surface) && severityRank(action) >= severityRank({ severity: severity ?? 'info' });
  const isOfKind = (item: TimelineItem): boolean =>
    !kind || (kind === 'hold' ? item.hold !== undefined : (ALSO[item.kind] ?? item.kind) === kind);
  const all = timelineOf(logOf(records, id), actions);
  const matching = all.filter((item) => isOfKind(item) && (!(surface || severity) || item.actions.some(fits)));
  return {
    ...sessionRow(source, id, found),
    files: found.report?.files ?? [],
    claims: found.report?.claims ?? [],
    irreversible: actions
      .filter((action) => isIrreversible(action) && fits(action))
      .sort((a, b) => severityRank(b) - severityRank(a)),
    moments: matching.slice(-limit).reverse(),
    matching: matching.length,
    total: all.length,
    behind: !found.current,
    problem: found.problem,
  };
}
