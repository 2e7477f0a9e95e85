import { count, oneLine, shortId } from '../../gate/base/text/printable.ts';
import { applyCandidate } from '../../gate/flows/apply/apply.ts';
import type { Candidate } from '../../gate/record/model/candidate.ts';
import type { Context } from '../../gate/record/model/context.ts';
import { withWatcher } from '../common/transaction-watcher.ts';

export function applyWatched(context: Context, candidate: Candidate): string[] {
  return withWatcher(context.project, () => applyCandidate(context, candidate)).map(({ path }) => path);
}

export const describeApplied = ({ id }: Candidate, applied: string[]): string[] => [
  `Applied ${shortId(id)}: ${count(applied.length, 'file')}.`,
  ...applied.map((path) => `  ${oneLine(path)}`),
];
