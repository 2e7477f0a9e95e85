import * as z from 'zod/mini';
import { type Project, worktreeEntry } from '../../base/repo/project.ts';
import { type Format, readDocument, writeDocument } from '../../base/state/document.ts';
import { discard } from '../../base/state/state.ts';
import { settleApprovals } from '../../record/approvals/approvals.ts';
import { addCheckpoint, type Checkpoint } from '../../record/checkpoint/checkpoint-log.ts';
import { leftAfterMerge } from '../../record/checkpoint/recount.ts';
import type { LedgerEntry } from '../../record/ledger/entries.ts';
import { ledgerSize, readLedger, record } from '../../record/ledger/ledger.ts';
import type { Caller } from '../../record/model/context.ts';
import { replaceSteps, trackSteps } from '../../record/session/changes.ts';

/** What goes on record if a transaction is kept. It is stored first, so that another process can finish for a killed one. */
export interface TransactionRecord {
  caller: Caller | null;
  entry: Extract<LedgerEntry, { type: 'landed' | 'rewind' }>;
  /** For a rewind: the way back. */
  checkpoint?: Checkpoint;
}

const FORMAT: Format<TransactionRecord & { pid: number; ledger: number }> = { version: 1, shape: () => z.never() };
const nameOf = (project: Project): string => worktreeEntry(project, 'sequel.json');

export function storeRecord(project: Project, toRecord: TransactionRecord): void {
  const { state } = project;
  writeDocument(state, nameOf(project), FORMAT, { ...toRecord, pid: process.pid, ledger: ledgerSize(state) });
}

export const dropRecord = (project: Project): boolean => discard(project.state, nameOf(project));

/** Each step can be taken twice, since a kill may come between any two. */
export function commitRecord(project: Project, pid: number): void {
  const { state } = project;
  const toRecord = readDocument(state, nameOf(project), FORMAT);
  if (toRecord?.pid !== pid) return;
  const { caller, entry, checkpoint } = toRecord;
  if (entry.type === 'landed') settleApprovals({ project, caller }, entry.files);
  if (checkpoint && caller) {
    addCheckpoint(state, checkpoint);
    trackSteps({ project, caller }, checkpoint.steps, checkpoint.reason === 'rewind');
    replaceSteps({ project, caller }, leftAfterMerge(project, checkpoint));
  }
  let recorded = false;
  readLedger(state, toRecord.ledger, (found) => {
    recorded ||= found.type === entry.type && found.id === entry.id;
  });
  if (!recorded) record(state, entry, caller?.session);
}
