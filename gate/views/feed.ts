import { describe, isQuiet, type LogEntry } from '../report/log.ts';
import type { Source } from './source.ts';

/**
 * The last records of every session and of the command line, oldest first, in the words of `gate log`. Give the `cursor` that
 * it returned as `from` to get only what is new.
 */
export function feed({ ledger }: Source, { from = 0, limit = 200 } = {}): { entries: LogEntry[]; cursor: number } {
  const cursor = (ledger.slots.at(-1)?.offset ?? -1) + 1;
  const records = ledger.read(ledger.slots.slice(from > cursor ? 0 : ledger.placeOf(from)).slice(-limit));
  const entries = records.filter((entry) => !isQuiet(entry)).map((entry) => ({ ...entry, text: describe(entry) }));
  return { entries, cursor };
}
