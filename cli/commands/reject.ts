import type { Command } from 'commander';
import { questionFor } from '../../gate/candidate/question.ts';
import { shortId } from '../../gate/text/printable.ts';
import { writingContext } from '../context.ts';
import { jsonOption } from '../options.ts';
import { type JsonOption, print } from '../output.ts';

export function reject(program: Command): void {
  program
    .command('reject')
    .description('refuse what is held, or withdraw an approval')
    .argument('<id>', 'an id from `gate pending`, or the start of one')
    .addOption(jsonOption())
    .action((prefix: string, options: JsonOption) => {
      const question = questionFor(writingContext(), prefix);
      question.reject();
      print(options, { id: question.id, rejected: true }, () => [
        `Rejected ${shortId(question.id)}. If it is sent again within a day, it is denied.`,
      ]);
    });
}
