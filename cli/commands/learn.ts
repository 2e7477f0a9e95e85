import type { Command } from 'commander';
import { count, oneLine } from '../../gate/base/text/printable.ts';
import { readExperience } from '../../gate/flows/learning/experience.ts';
import { learn as fitShadow } from '../../gate/flows/learning/fit.ts';
import { type ReplayedHistory, replayHistory } from '../../gate/flows/learning/replay.ts';
import { scorecardOf } from '../../gate/flows/learning/scorecard.ts';
import { writingContext } from '../common/context.ts';
import { factTable, figureTable, trialHeading, verdictLine } from '../common/learned.ts';
import { countFor, jsonOption } from '../common/options.ts';
import { type JsonOption, print } from '../common/output.ts';
import { withProgress } from '../common/progress.ts';

function historyLines(
  { changes, labelled, known, broke, left_out, shallow }: ReplayedHistory,
  commits: number,
): string[] {
  const found =
    changes === 0
      ? `No TypeScript source was modified in the last ${count(commits, 'commit')}, and only TypeScript can be labelled from history.`
      : `Labelled ${count(labelled, 'change')}, of which ${broke} broke another file; ${known} had been labelled before.`;
  return [
    found,
    ...left_out.map((group) => `  ${group.changes} left out: ${oneLine(group.reason)}`),
    ...(shallow ? ['  This clone is shallow. `git fetch --unshallow` brings the rest of its history.'] : []),
    '',
  ];
}

export function learn(program: Command): void {
  program
    .command('learn')
    .description('fit rates to the outcomes so far, in shadow')
    .option('--history <commits>', 'first label this many of the last commits with the compiler', countFor('--history'))
    .addOption(jsonOption())
    .action(async (options: JsonOption & { history?: number }) => {
      const commits = options.history ?? 0;
      const context = writingContext();
      const history =
        commits > 0
          ? await withProgress('Labelling (Ctrl-C keeps what is done)', (step) => replayHistory(context, commits, step))
          : null;
      const experience = readExperience(context.project.state);
      const shadow = fitShadow(experience);
      const { targets } = scorecardOf(experience);
      print(options, { history, shadow, targets }, () => [
        ...(history ? historyLines(history, commits) : []),
        ...targets.flatMap((trial) => {
          const facts = shadow.rates[trial.target]?.facts;
          const details = [...(facts ? factTable(facts) : []), ...figureTable(trial), verdictLine(trial)];
          return [trialHeading(trial), ...(trial.rows > 0 ? details : [])];
        }),
        'What is learned stays in shadow, and changes no assessment, until `gate promote`.',
      ]);
    });
}
