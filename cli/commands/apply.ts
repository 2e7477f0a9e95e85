import type { Command } from 'commander';
import { applyCandidate } from '../../gate/candidate/apply.ts';
import type { Candidate } from '../../gate/candidate/candidate.ts';
import { candidateIds, expandId, loadCandidate } from '../../gate/candidate/store.ts';
import type { Context } from '../../gate/context.ts';
import { count, oneLine, shortId } from '../../gate/text/printable.ts';
import { recordingContext, requireReadablePolicy } from '../context.ts';
import { jsonOption } from '../options.ts';
import { type JsonOption, print } from '../output.ts';
import { watched } from '../watched.ts';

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
