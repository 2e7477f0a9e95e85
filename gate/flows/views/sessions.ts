import { byPrefix } from '../../base/text/id.ts';
import type { Verification } from '../../judge/scope/verify.ts';
import type { Finding } from '../../record/model/finding.ts';
import type { Slot } from './ledger-index.ts';
import { type ReplayedSession, replayed } from './reports.ts';
import type { ViewSource } from './source.ts';

/** As many as `gate sessions` lists. Older ones show what their last Stop recorded, until they are opened. */
const REPLAYED = 20;

export interface SessionRow {
  id: string;
  host: string;
  prompt: string | null;
  started: number;
  last_active: number;
  /** Where the next four fields are from: a report made now, the last one made at Stop, or nowhere yet. */
  from: 'report' | 'stop' | null;
  tier: string | null;
  verdict: string | null;
  /** The task has bounds. Stop does not record that. */
  bounded: boolean | null;
  findings: Pick<Finding, 'level' | 'kind' | 'text'>[];
  churn: Verification['churn'] | null;
  writes: number;
  commands: number;
  holds: number;
}

/** Stop records each finding as "kind: text", and only the verdict for a level. */
function recorded(reason: string): SessionRow['findings'][number] {
  const split = reason.indexOf(': ');
  return {
    level: 'WARN',
    kind: split === -1 ? reason : reason.slice(0, split),
    text: split === -1 ? '' : reason.slice(split + 2),
  };
}

export function sessionRow({ ledger }: ViewSource, id: string, { report, prompt }: ReplayedSession): SessionRow {
  const slots = ledger.sessions.get(id) ?? [];
  const stop = report ? undefined : ledger.last(slots, 'report');
  const total = (type: string): number => slots.reduce((sum, slot) => sum + Number(slot.type === type), 0);
  return {
    id,
    host: report?.host ?? ledger.last(slots, 'session')?.host ?? 'unknown',
    prompt,
    started: slots[0]?.at ?? 0,
    last_active: slots.at(-1)?.at ?? 0,
    from: report ? 'report' : stop ? 'stop' : null,
    tier: report?.tier ?? stop?.tier ?? null,
    verdict: report?.scope.verdict ?? stop?.verdict ?? null,
    bounded: report?.scope.bounded ?? null,
    findings:
      report?.scope.findings.map(({ level, kind, text }) => ({ level, kind, text })) ??
      stop?.findings.map(recorded) ??
      [],
    churn: report?.scope.churn ?? null,
    writes: total('landed'),
    commands: total('command'),
    holds: total('hold'),
  };
}

interface SessionList {
  /** The most recently active first. */
  rows: SessionRow[];
  total: number;
  /** Some rows wait for their report. Ask again with `replayMs`. */
  behind: boolean;
}

/** The most recently active first. */
export function recentSessions({ ledger }: ViewSource): string[] {
  const place = (slots: Slot[]): number => slots.at(-1)?.offset ?? 0;
  return [...ledger.sessions].sort(([, a], [, b]) => place(b) - place(a)).map(([id]) => id);
}

/** The sessions that the hook saw. Replaying transcripts can be slow, so it starts none after `replayMs`. */
export function sessionList(source: ViewSource, { limit = REPLAYED, replayMs = 0 } = {}): SessionList {
  const all = recentSessions(source);
  const end = Date.now() + replayMs;
  let behind = false;
  const rows = all.slice(0, limit).map((id, index) => {
    const found = replayed(source, id, index < REPLAYED && Date.now() < end);
    behind ||= index < REPLAYED && !found.current;
    return sessionRow(source, id, found);
  });
  return { rows, total: all.length, behind };
}

/** The session that `latest` or the start of an id names. */
export function sessionNamed({ ledger }: ViewSource, which: string): string {
  if (ledger.sessions.has(which)) return which;
  const latest = which === 'latest' ? ledger.slots.findLast(({ session }) => session)?.session : undefined;
  return latest ?? byPrefix(which, [...ledger.sessions.keys()], 'session', 'Pick one from the list of sessions.');
}
