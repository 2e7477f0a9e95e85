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
  always?: boolean;
}

export function approve(program: Command): void {
  program
    .command('approve')
    .description('show what is held, and approve it')
    .argument('<id>', 'an id from `gate pending`, or the start of one')
    .option('-y, --yes', 'do not ask')
    .option(
      '--always',
      'remember the answer in this clone: for this command with these effects, or this rule on these paths',
    )
    .option('--apply', 'write the files now, instead of waiting for the agent to')
    .addOption(jsonOption())
    .action(async (prefix: string, options: Options) => {
      const context = writingContext();
      const question = questionFor(context, prefix);
      const { id, candidate } = question;
      const always = options.always ? question.always : undefined;
      if (!always) question.check();
      if (options.apply && !candidate)
        throw new InputError(`${shortId(id)} has no files to write`, 'Leave out --apply.');
      if (options.apply && candidate) requireAppliable(context, candidate);
      if (options.always && !always)
        throw new InputError(
          `${shortId(id)} cannot be approved for always: what it would cost differs each time, or it guards gate or git`,
          'Leave out --always.',
        );
      const asked = always ? `Always allow ${always.covers}?` : `Approve ${shortId(id)}?`;
      const approved = options.yes === true || (await confirm(options, question.text, asked));
      if (approved) (always ?? question).approve();
      const applied = approved && options.apply && candidate ? applyWatched(context, candidate) : [];
      const outcome = options.apply ? `, and wrote ${count(applied.length, 'file')}.` : '.';
      const lasting =
        approved && always ? [`Always allowed: ${always.covers}. \`gate reject ${shortId(id)}\` withdraws that.`] : [];
      print(options, { id, approved, applied, always: lasting.length > 0 }, () => [
        approved ? `Approved ${shortId(id)}${outcome}` : 'Not approved. It stays in `gate pending`.',
        ...lasting,
      ]);
      failIf(!approved);
    });
}
