import type { Command } from 'commander';
import { candidateIds, expandId, loadCandidate } from '../../gate/record/approvals/candidate-store.ts';
import { applyWatched, describeApplied } from '../actions/apply.ts';
import { recordingContext, requireReadablePolicy } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print } from '../common/output.ts';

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
