import type { State } from '../../base/state/state.ts';
import { listed, shortId } from '../../base/text/printable.ts';
import { type LedgerRecord, readLedger } from '../../record/ledger/ledger.ts';
import type { Session } from '../../record/session/session.ts';

/** A ledger record, with a line that says what it means. */
export type LogEntry = LedgerRecord & { text: string };

const pathsOf = (files: { path: string }[]): string => listed(files.map(({ path }) => path));

/** For a record that has no wording of its own, such as one from a later version. */
function plainFields({ v, at, session, type, ...fields }: Record<string, unknown>): string {
  const { id, reason, ...rest } = fields;
  const others = Object.entries(rest).filter(([, value]) => /^(string|number|boolean)$/.test(typeof value));
  return [id && shortId(String(id)), reason, ...others.map(([key, value]) => `${key}=${value}`)]
    .filter(Boolean)
    .join('  ');
}

export function describe(entry: LedgerRecord): string {
  switch (entry.type) {
    case 'session':
      return `${entry.host}, at ${entry.head?.slice(0, 7) ?? 'no commit'}`;
    case 'assessment': {
      const { id, decision, rule, files } = entry.assessment;
      return `${shortId(id)}  ${decision} (${rule})  ${pathsOf(files)}`;
    }
    case 'hold':
      return [entry.id && shortId(entry.id), entry.observed && 'only observed:', entry.reason]
        .filter(Boolean)
        .join('  ');
    case 'approval':
      return `${shortId(entry.id)}  by ${entry.by === 'person' ? 'the person' : entry.by}`;
    case 'landed':
      return `${shortId(entry.id)}  ${pathsOf(entry.files)}${entry.match === 'different' ? '  not the assessed bytes' : ''}`;
    case 'command':
      return `${entry.denied ? 'denied: ' : ''}${entry.command}`;
    case 'command-end':
      return `changed ${listed(entry.changed)}`;
    case 'checkpoint':
      return `${shortId(entry.id)}  ${entry.reason === 'start' ? 'at the start of the session' : 'before a command'}`;
    case 'rewind':
      return `${entry.reason === 'undo' ? 'undid a rewind of' : 'took back the changes to'} ${listed(entry.paths) || 'no file'}`;
    case 'run':
      return `${entry.passed ? 'passed' : 'failed'}: ${entry.command}`;
    case 'outcome': {
      const labels = Object.entries(entry.labels).map(([name, value]) => `${name}=${value}`);
      return [shortId(entry.id), entry.status, ...labels, `(${entry.source})`, entry.lesson].filter(Boolean).join('  ');
    }
    case 'promotion':
      return `${shortId(entry.id)}  learned rates are in force`;
    case 'rollback':
      return `back to ${entry.to ? shortId(entry.to) : 'the priors'}`;
    case 'gap':
      return `${entry.event} was not checked: ${entry.cause}`;
    case 'switch':
      return entry.on ? 'on' : `off${entry.until ? ` until ${entry.until}` : ''}`;
    case 'report':
      return [entry.tier, entry.verdict, listed(entry.findings)].filter(Boolean).join('  ');
    default:
      return plainFields({ ...(entry as LedgerRecord) });
  }
}

/** A record with the line that is shown for it. */
export const worded = (entry: LedgerRecord): LogEntry => ({ ...entry, text: describe(entry) });

export const isQuiet = (entry: LedgerRecord): boolean => entry.type === 'command-end' && entry.changed.length === 0;

const mayBelong = (entry: LedgerRecord, session: string): boolean =>
  entry.session === undefined || entry.session === session;

/**
 * A session's records, oldest first. What was done at the command line has no session: it belongs here when it is about one
 * of the session's holds or candidates, or, unless it answers a hold, happened between its first record and its last.
 */
export function logOf(given: LedgerRecord[], session: string): LogEntry[] {
  const records = given.filter((entry) => !isQuiet(entry) && mayBelong(entry, session));
  const idOf = (entry: LedgerRecord): unknown =>
    entry.type === 'assessment' ? entry.assessment.id : 'id' in entry ? entry.id : null;
  const ids = new Set(records.filter((entry) => entry.session).map(idOf));
  const last = records.findLastIndex((entry) => entry.session);
  const isAnswer = ({ type }: LedgerRecord): boolean => type === 'approval' || type === 'rejection';
  const own = records.filter(
    (entry, index) => (idOf(entry) !== null && ids.has(idOf(entry))) || (index <= last && !isAnswer(entry)),
  );
  return own.map(worded);
}

export function sessionLog(state: State, session: Session): { entries: LogEntry[]; damaged: number } {
  const records: LedgerRecord[] = [];
  const { damaged } = readLedger(state, session.ledger, (entry) => mayBelong(entry, session.id) && records.push(entry));
  return { entries: logOf(records, session.id), damaged };
}
