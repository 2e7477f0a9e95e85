import { priorOf, type Traits } from '../../judge/decision/chances.ts';
import type { ChanceName } from '../../record/model/learned.ts';
import { type Labels, type OutcomeSource, SOURCES } from '../../record/model/outcome.ts';
import type { Case, Experience } from './experience.ts';
import { readPastRows } from './past.ts';

/** A candidate with a known outcome for one target. */
export interface TrainingRow {
  at: number;
  files: Traits[];
  happened: boolean;
  source: OutcomeSource;
}

function labelFor(target: ChanceName, labels: Labels): boolean | undefined {
  if (target === 'failure') return labels.success === undefined ? undefined : !labels.success;
  // A break of a published API is the same fault, and the same chance stands behind both.
  return target === 'dependency_break' && labels.public_api_break ? true : labels[target];
}

/** Only the compiler can speak of bytes that never landed, and then only of what they would break. */
function rowOf(target: ChanceName, { at, files, landed, outcomes }: Case): TrainingRow | undefined {
  for (const source of SOURCES) {
    if (source === 'agent' || !(landed || (source === 'compiler' && target === 'dependency_break'))) continue;
    const own = outcomes.filter((outcome) => outcome.source === source && !outcome.shared && outcome.landed !== false);
    // What the person says replaces what they said before. Of gate's own checks, the first saw the tree that was assessed.
    const labels = (source === 'person' ? own.slice(-1) : own).map((outcome) => labelFor(target, outcome.labels));
    const happened = labels.find((label) => label !== undefined);
    if (happened !== undefined) return { at, files, happened, source };
  }
  return undefined;
}

/** The rows for a target, oldest first, and each candidate once. Those with a prior of 0 are left out: no fact moves that. */
export function rowsOf(target: ChanceName, { cases, state }: Experience): TrainingRow[] {
  const rows = new Map<string, TrainingRow>();
  for (const found of cases.values()) {
    const row = found.outcomes.length > 0 ? rowOf(target, found) : undefined;
    if (row) rows.set(found.id, row);
  }
  for (const { id, at, file, broke } of target === 'dependency_break' ? readPastRows(state).values() : []) {
    // An edit that gate saw and that was then committed keeps its first time, so that it cannot test a fit that it was in.
    const first = Math.min(at, cases.get(id)?.at ?? at);
    rows.set(id, { files: [file], happened: broke, source: 'history', ...rows.get(id), at: first });
  }
  return [...rows.values()]
    .filter(({ files }) => files.some((file) => priorOf(target, file) > 0))
    .sort((a, b) => a.at - b.at);
}
