import type { ScoreInput } from '../../../math/score.ts';
import { Fault, InputError } from '../../base/errors/errors.ts';
import { isSecretFile } from '../../base/repo/file-kind.ts';
import { readBlob } from '../../base/state/blobs.ts';
import type { State } from '../../base/state/state.ts';
import { oneLine } from '../../base/text/printable.ts';
import { isPlainProceed } from '../../judge/decision/decide.ts';
import { expandId, loadCandidate } from '../../record/approvals/candidate-store.ts';
import { renderDiff } from '../../record/approvals/render-diff.ts';
import type { LedgerRecord } from '../../record/ledger/ledger.ts';
import type { AssessedFile, Assessment } from '../../record/model/assessment.ts';
import type { FileChange } from '../../record/model/candidate.ts';
import type { LogEntry } from '../report/log.ts';
import { worded } from '../report/log.ts';
import { HoldHistory, type HoldState } from './holds.ts';
import type { ViewSource } from './source.ts';

export interface AssessmentRow
  extends Pick<Assessment, 'id' | 'decision' | 'requires_confirmation' | 'rule' | 'scores'> {
  at: string;
  session?: string;
  paths: string[];
  breaks: number;
  /** What became of it, if it was not let through at once. */
  state?: HoldState;
}

/** `text` is a unified diff that is safe to print. */
export type FileDiff = { path: string; text: string } | { path: string; text?: undefined; missing: string };

export interface AssessmentDetail {
  at: string;
  session?: string;
  assessment: Assessment;
  state?: HoldState;
  inputs: ScoreInput;
  diffs: FileDiff[];
  /** Every record about this candidate, oldest first. */
  history: LogEntry[];
}

type AssessmentRecord = Extract<LedgerRecord, { type: 'assessment' }>;

const isAssessment = (record: LedgerRecord): record is AssessmentRecord => record.type === 'assessment';

function stateOf(holds: HoldHistory, { assessment, at, session }: AssessmentRecord): HoldState | undefined {
  if (isPlainProceed(assessment)) return undefined;
  const { id, files, rule } = assessment;
  return rule === 'approval.rejected' ? 'rejected' : holds.stateOf({ id, at, session, files });
}

/** The latest first. With `held`, only candidates that were held at some time. */
export function assessmentList(
  source: ViewSource,
  { limit = 50, held = false } = {},
): { rows: AssessmentRow[]; total: number } {
  const { ledger } = source;
  const holds = new HoldHistory(source);
  const slots = ledger.slots.filter(
    (slot) => slot.type === 'assessment' && (!held || holds.wasHeld(slot.id ?? '')) && !holds.isPartOfApproval(slot),
  );
  const rows = ledger
    .read(slots.slice(-limit).reverse())
    .filter(isAssessment)
    .map((record) => {
      const { id, decision, requires_confirmation, rule, scores, files, breaks } = record.assessment;
      return {
        ...{ id, at: record.at, session: record.session, decision, requires_confirmation, rule, scores },
        paths: files.map(({ path }) => path),
        breaks: breaks.length,
        state: stateOf(holds, record),
      };
    });
  return { rows, total: slots.length };
}

/** The assessment of a candidate that was made `at` a time, or else its latest. */
export function findAssessment(
  { ledger }: ViewSource,
  prefix: string,
  at?: string,
): { record: AssessmentRecord; records: LedgerRecord[] } {
  const slots = ledger.slots.filter(({ id }) => prefix !== '' && id?.startsWith(prefix));
  const ids = slots.flatMap(({ type, id }) => (type === 'assessment' && id ? id : []));
  const id = ids.length > 0 ? expandId(prefix, ids) : null;
  const records = ledger.read(slots.filter((slot) => slot.id === id));
  const made = records.filter(isAssessment);
  const record = made.find((one) => one.at === at) ?? made.at(-1);
  if (!record)
    throw new InputError(
      `the ledger has no assessment of "${oneLine(prefix)}"`,
      'Pick one from the list of assessments.',
    );
  return { record, records };
}

/** Only a candidate that was held or submitted is stored whole. Of any other, the contents are kept by their hashes. */
function storedChanges(state: State, id: string): FileChange[] {
  try {
    return loadCandidate(state, id).changes;
  } catch (error) {
    if (error instanceof Fault) return [];
    throw error;
  }
}

function diffOf(state: State, id: string, file: AssessedFile, stored?: FileChange): FileDiff {
  const { path } = file;
  if (isSecretFile(path)) return { path, missing: 'The contents of a secret file are not shown.' };
  const [before, after] = [file.before, file.after].map((hash) =>
    hash === null ? null : (readBlob(state, hash) ?? undefined),
  );
  const change = stored ?? (before !== undefined && after !== undefined ? { file, before, after } : null);
  return change
    ? { path, text: renderDiff({ id, changes: [change] }) }
    : { path, missing: 'Its contents are not in the state folder: they were pruned, or never stored.' };
}

export function assessmentDetail(source: ViewSource, prefix: string, at?: string): AssessmentDetail {
  const { state } = source.project;
  const { record, records } = findAssessment(source, prefix, at);
  const { assessment, inputs } = record;
  const stored = new Map(storedChanges(state, assessment.id).map((change) => [change.file.path, change]));
  return {
    at: record.at,
    // An approval at the command line assesses the candidate again, outside the session that brought it.
    session: record.session ?? records.findLast(({ session }) => session)?.session,
    assessment,
    state: stateOf(new HoldHistory(source), record),
    inputs,
    diffs: assessment.files.map((file) => diffOf(state, assessment.id, file, stored.get(file.path))),
    history: records.map(worded),
  };
}
