import { appendSealed, readSealed } from '../../base/state/log.ts';
import type { State } from '../../base/state/state.ts';
import type { Traits } from '../../judge/decision/chances.ts';

const VERSION = 1;
const NAME = 'history.jsonl';

/** One file's change in a past commit, as gate would have assessed it, with the compiler's label. */
interface PastRow {
  /** Its id as a candidate, which a rebase or a cherry-pick leaves the same. */
  id: string;
  commit: string;
  at: number;
  file: Traits;
  /** Whether another file gained a compiler error. */
  broke: boolean;
}

export const addPastRow = (state: State, row: PastRow): void => appendSealed(state, NAME, { v: VERSION, ...row });

export function readPastRows(state: State): Map<string, PastRow> {
  const rows = new Map<string, PastRow>();
  readSealed(state, NAME, 0, ({ v, ...stored }) => {
    const row = stored as unknown as PastRow;
    if (v === VERSION && !rows.has(row.id)) rows.set(row.id, row);
  });
  return rows;
}
