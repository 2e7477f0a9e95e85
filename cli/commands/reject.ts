import type { Command } from 'commander';
import { shortId } from '../../gate/base/text/printable.ts';
import { questionFor } from '../../gate/flows/apply/question.ts';
import { forget, standingAnswers } from '../../gate/record/approvals/always.ts';
import { expandId } from '../../gate/record/approvals/candidate-store.ts';
import { pendingHolds } from '../../gate/record/approvals/holds.ts';
import { writingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print } from '../common/output.ts';

export function reject(program: Command): void {
  program
    .command('reject')
    .description('refuse what is held, or withdraw an approval')
    .argument('<id>', 'an id from `gate pending`, or the start of one')
    .addOption(jsonOption())
    .action((prefix: string, options: JsonOption) => {
      const context = writingContext();
      const standing = standingAnswers(context.policy).map(({ id }) => id);
      if (prefix !== '' && standing.some((id) => id.startsWith(prefix.toLowerCase()))) {
        const id = expandId(prefix, [...standing, ...pendingHolds(context.project).map((hold) => hold.id)]);
        forget(context, id);
        return print(options, { id, rejected: true }, () => [`Withdrew ${shortId(id)}. gate will ask again.`]);
      }
      const question = questionFor(context, prefix);
      question.reject();
      print(options, { id: question.id, rejected: true }, () => [
        `Rejected ${shortId(question.id)}. If it is sent again within a day, it is denied.`,
      ]);
    });
}
