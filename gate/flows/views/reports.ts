import { explainError } from '../../base/errors/errors.ts';
import { statOf } from '../../base/state/disk.ts';
import { stampOf } from '../../parse/graph/files.ts';
import { buildReport, type Report } from '../report/report.ts';
import { findSessions } from '../report/sessions.ts';
import { contextOf, type ViewSource } from './source.ts';

/** A report also reads the worktree, which the person can change without gate's knowing. One that is slow to make lasts longer. */
const maxAge = (cost: number): number => Math.max(60_000, 300 * cost);
/** A busy session is replayed for no more than a fifth of the time. */
const REST_PER_MS = 4;
const MAX_KEPT = 60;

/** What `gate report` says of a session. */
export interface ReplayedSession {
  /** Null in a copy, and for a session of which only the ledger is left. */
  report: Report | null;
  /** The start of its first prompt. */
  prompt: string | null;
  /** Why the report could not be made. */
  problem?: string;
}

interface Kept extends ReplayedSession {
  stamp: string;
  made: number;
  cost: number;
}

const kept = new WeakMap<ViewSource, Map<string, Kept>>();

function stampFor({ ledger }: ViewSource, id: string, transcript?: string | null): string {
  const last = ledger.sessions.get(id)?.at(-1);
  return `${last?.offset} ${ledger.sessionless.length} ${transcript && stampOf(statOf(transcript))}`;
}

function replay(source: ViewSource, id: string): ReplayedSession {
  try {
    const context = contextOf(source);
    for (const { id: found, record, transcript, prompt } of findSessions(context, false, id))
      if (found === id) return { report: buildReport(context, record, transcript), prompt };
    return { report: null, prompt: null };
  } catch (error) {
    return { report: null, prompt: null, problem: explainError(error) };
  }
}

/** The report last made for a session, and whether it still stands. With `remake`, one that does not is made again. */
export function replayed(source: ViewSource, id: string, remake: boolean): ReplayedSession & { current: boolean } {
  if (source.copy) return { report: null, prompt: null, current: true };
  const all = kept.get(source) ?? new Map<string, Kept>();
  kept.set(source, all);
  const last = all.get(id);
  const start = Date.now();
  const stamp = stampFor(source, id, last?.report?.transcript);
  const current = last?.stamp === stamp && start - last.made < maxAge(last.cost);
  if (current || !remake || (last && start - last.made < last.cost * REST_PER_MS))
    return { report: null, prompt: null, ...last, current };
  const fresh = replay(source, id);
  all.delete(id);
  // Where the transcript was known, the stamp is from before it was read, so that what came meanwhile is not missed.
  const made = { stamp: last?.report ? stamp : stampFor(source, id, fresh.report?.transcript), made: Date.now() };
  all.set(id, { ...fresh, ...made, cost: Date.now() - start });
  for (const old of [...all.keys()].slice(0, -MAX_KEPT)) all.delete(old);
  return { ...fresh, current: true };
}
