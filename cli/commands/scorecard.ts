import type { Command } from 'commander';
import { count } from '../../gate/base/text/printable.ts';
import { readExperience } from '../../gate/flows/learning/experience.ts';
import { scorecardOf } from '../../gate/flows/learning/scorecard.ts';
import { describeScorecard } from '../actions/scorecard.ts';
import { readingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print, warn } from '../common/output.ts';

export function scorecard(program: Command): void {
  program
    .command('scorecard')
    .description('compare the priors, the shadow and the promoted facts with what happened')
    .addOption(jsonOption())
    .action((options: JsonOption) => {
      const card = scorecardOf(readExperience(readingContext().project.state));
      if (card.damaged_lines > 0) warn(`${count(card.damaged_lines, 'damaged ledger line')} left out`);
      print(options, card, () => describeScorecard(card));
    });
}
