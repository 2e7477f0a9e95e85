import type { Command } from 'commander';
import { count, oneLine, shortId } from '../../gate/base/text/printable.ts';
import { applyCandidate } from '../../gate/flows/apply/apply.ts';
import { candidateIds, expandId, loadCandidate } from '../../gate/record/approvals/candidate-store.ts';
import type { Candidate } from '../../gate/record/model/candidate.ts';
import type { Context } from '../../gate/record/model/context.ts';
import { recordingContext, requireReadablePolicy } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print } from '../common/output.ts';
import { watched } from '../common/transaction-watcher.ts';

export function applyWatched(context: Context, candidate: Candidate): string[] {
  return watched(context.project, () => applyCandidate(context, candidate)).map(({ path }) => path);
}

export const describeApplied = ({ id }: Candidate, applied: string[]): string[] => [
  `Applied ${shortId(id)}: ${count(applied.length, 'file')}.`,
  ...applied.map((path) => `  ${oneLine(path)}`),
];

export function apply(program: Command): void {
  program
    .command('apply')
    .description('write an approved candidate: all of its files, or none')
    .argument('<id>', "the candidate's id, or the start of it")
    .addOption(jsonOption())
    .action((prefix: string, options: JsonOption) => {
      const context = recordingContext();
      requireReadablePolicy(context);
      const { state } = context.project;
      const candidate = loadCandidate(state, expandId(prefix, candidateIds(state)));
      const applied = applyWatched(context, candidate);
      print(options, { id: candidate.id, applied }, () => describeApplied(candidate, applied));
    });
}
