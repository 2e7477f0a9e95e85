import { type Command, InvalidArgumentError } from 'commander';
import { BUDGET } from '../../gate/flows/explore/budget.ts';
import { explore as exploreCode } from '../../gate/flows/explore/explore.ts';
import { describeExploration } from '../actions/explore.ts';
import { recordingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print } from '../common/output.ts';

function budgetOf(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= BUDGET.least && Number(text) <= BUDGET.most) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${BUDGET.least} to ${BUDGET.most}.`);
}

export function explore(program: Command): void {
  program
    .command('explore')
    .description('show past lessons, definitions, callers, dependents and tests for some code')
    .argument('<query...>', 'a symbol, PATH, PATH#SYMBOL, PATH:LINE, or a few words')
    .option('--budget <characters>', 'the most to print', budgetOf, BUDGET.usual)
    .addOption(jsonOption())
    .action((words: string[], options: JsonOption & { budget: number }) => {
      const found = exploreCode(recordingContext().project, words.join(' '), process.cwd(), options.budget);
      print(options, found, () => describeExploration(found));
    });
}
