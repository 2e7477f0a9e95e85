import type { Command } from 'commander';
import { listed, oneLine, shortId } from '../../gate/base/text/printable.ts';
import { holdName, listPending, type Pending } from '../../gate/flows/apply/pending.ts';
import { readingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print } from '../common/output.ts';

function rows({ id, decision, paths, command, reason, worktree }: Pending): string[] {
  const what = command === undefined ? listed(paths) : `$ ${oneLine(command)}`;
  return [
    `${shortId(id)}  ${holdName(decision)}  ${what}${worktree ? `  (worktree ${oneLine(worktree)})` : ''}`,
    `  ${oneLine(reason, 400)}`,
  ];
}

export function pending(program: Command): void {
  program
    .command('pending')
    .description('list the holds that are waiting for an answer')
    .addOption(jsonOption())
    .action((options: JsonOption) => {
      const waiting = listPending(readingContext());
      print(options, { pending: waiting }, () =>
        waiting.length > 0
          ? [...waiting.flatMap(rows), 'Answer with `gate approve ID` or `gate reject ID`, or in `gate tui`.']
          : ['Nothing is waiting.'],
      );
    });
}
