import type { Command } from 'commander';
import { Refusal } from '../../gate/base/errors/errors.ts';
import { readExperience } from '../../gate/flows/learning/experience.ts';
import { promote as promoteShadow, rollBack } from '../../gate/flows/learning/promote.ts';
import { hostMark } from '../../hooks/agent-shell.ts';
import { writingContext } from '../common/context.ts';
import { figureTable } from '../common/learned.ts';
import { jsonOption } from '../common/options.ts';
import { failIf, type JsonOption, print } from '../common/output.ts';

export function promote(program: Command): void {
  program
    .command('promote')
    .description('put the shadow facts in force, where held-out rows show them to be better')
    .option('--rollback', 'go back to the promotion before, or to the priors')
    .addOption(jsonOption())
    .action((options: JsonOption & { rollback?: boolean }) => {
      // The hook denies the command itself. This stops a program that the hook could not see into.
      const mark = hostMark();
      if (mark)
        throw new Refusal(
          `only the person promotes, and ${mark} says that this is an agent's shell`,
          'Run it in your own terminal.',
        );
      const { state } = writingContext().project;
      if (options.rollback) {
        const { id, to } = rollBack(state);
        return print(options, { rolled_back: id, in_force: to }, () => [
          `Rolled back ${id ?? 'the unreadable facts'}. In force: ${to ? `promotion ${to}` : 'the priors'}.`,
        ]);
      }
      const { promoted, targets } = promoteShadow(readExperience(state));
      print(options, { promoted, targets }, () => [
        ...targets.flatMap((trial) =>
          trial.refusal
            ? [`${trial.target}: refused: ${trial.refusal}.`]
            : [`${trial.target}: promoted.`, ...figureTable(trial)],
        ),
        promoted
          ? `Promotion ${promoted.id} is in force. \`gate promote --rollback\` undoes it.`
          : 'Nothing was promoted.',
      ]);
      failIf(!promoted);
    });
}
