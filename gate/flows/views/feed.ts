import { isQuiet, type LogEntry, worded } from '../report/log.ts';
import type { ViewSource } from './source.ts';

/** The last records of every session and of the command line, oldest first. */
export function feed({ ledger }: ViewSource, limit: number): LogEntry[] {
  const records = ledger.read(ledger.slots.slice(-limit));
  return records.filter((entry) => !isQuiet(entry)).map(worded);
}
