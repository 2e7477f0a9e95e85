import { join } from 'node:path';
import { statOf } from '../../base/state/disk.ts';
import { appendSealed, readSealed } from '../../base/state/log.ts';
import type { State } from '../../base/state/state.ts';
import type { LedgerEntry } from './entries.ts';

const VERSION = 1;
const NAME = 'ledger.jsonl';

export type LedgerRecord = LedgerEntry & { v: number; at: string; session?: string };

export const ledgerSize = (state: State): number => statOf(join(state.dir, NAME))?.size ?? 0;

export function record(state: State, entry: LedgerEntry, session?: string): void {
  appendSealed(state, NAME, { v: VERSION, at: new Date().toISOString(), session, ...entry });
}

/** Reads the records from a byte offset on, and returns the offset after them. Damaged lines are counted and skipped. */
export function readLedger(
  state: State,
  from: number,
  onRecord: (record: LedgerRecord) => void,
  enough?: number,
): { offset: number; damaged: number } {
  return readSealed(state, NAME, from, (value) => onRecord(value as unknown as LedgerRecord), enough);
}
