import { listed, shortId } from '../../base/text/printable.ts';
import type { LedgerRecord } from '../../record/ledger/ledger.ts';
import { describe, type LogEntry } from '../report/log.ts';

function textOf(record: LedgerRecord): string {
  if (record.type === 'rewind')
    return `${record.reason === 'undo' ? 'undid a rewind of' : 'took back the changes to'} ${listed(record.paths) || 'no file'}`;
  if (record.type === 'checkpoint')
    return `${shortId(record.id)}  ${record.reason === 'start' ? 'at the start of the session' : 'before a command'}`;
  return describe(record);
}

/** A record with the line that the views show for it. */
export const worded = (record: LedgerRecord): LogEntry => ({ ...record, text: textOf(record) });
