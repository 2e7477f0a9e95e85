import type { Command } from 'commander';
import { InputError } from '../../gate/base/errors/errors.ts';
import { count, shortId } from '../../gate/base/text/printable.ts';
import { requireAppliable } from '../../gate/flows/apply/apply.ts';
import { questionFor } from '../../gate/flows/apply/question.ts';
import { applyWatched } from '../actions/apply.ts';
import { confirm } from '../common/confirm.ts';
import { writingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { failIf, type JsonOption, print } from '../common/output.ts';

interface Options extends JsonOption {
  yes?: boolean;
  apply?: boolean;
}

export function approve(program: Command): void {
  program
    .command('approve')
    .description('show what is held, and approve it')
    .argument('<id>', 'an id from `gate pending`, or the start of one')
    .option('-y, --yes', 'do not ask')
    .option('--apply', 'write the files now, instead of waiting for the agent to')
    .addOption(jsonOption())
    .action(async (prefix: string, options: Options) => {
      const context = writingContext();
      const question = questionFor(context, prefix);
      const { id, candidate } = question;
      question.check();
      if (options.apply && !candidate)
        throw new InputError(`${shortId(id)} has no files to write`, 'Leave out --apply.');
      if (options.apply && candidate) requireAppliable(context, candidate);
      const approved = options.yes === true || (await confirm(options, question.text, `Approve ${shortId(id)}?`));
      if (approved) question.approve();
      const applied = approved && options.apply && candidate ? applyWatched(context, candidate) : [];
      const outcome = options.apply ? `, and wrote ${count(applied.length, 'file')}.` : '.';
      print(options, { id, approved, applied }, () => [
        approved ? `Approved ${shortId(id)}${outcome}` : 'Not approved. It stays in `gate pending`.',
      ]);
      failIf(!approved);
    });
}
