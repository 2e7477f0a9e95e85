import { describe, isQuiet, type LogEntry } from '../report/log.ts';
import type { ViewSource } from './source.ts';

/** The last records of every session and of the command line, oldest first, in the words of `gate log`. */
export function feed({ ledger }: ViewSource, limit: number): LogEntry[] {
  const records = ledger.read(ledger.slots.slice(-limit));
  return records.filter((entry) => !isQuiet(entry)).map((entry) => ({ ...entry, text: describe(entry) }));
}
