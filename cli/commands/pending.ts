import type { Command } from 'commander';
import { listed, oneLine, shortId } from '../../gate/base/text/printable.ts';
import { localTime } from '../../gate/base/text/time.ts';
import { listPending, type Pending } from '../../gate/flows/apply/pending.ts';
import { coveredBy } from '../../gate/flows/apply/question.ts';
import { standingAnswers } from '../../gate/record/approvals/always.ts';
import { holdName } from '../../gate/record/model/hold-words.ts';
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

function listAlways(options: JsonOption): void {
  const always = standingAnswers(readingContext().policy).map(({ key: _, ...answer }) => answer);
  print(options, { always: always.map((answer) => ({ ...answer, at: new Date(answer.at).toISOString() })) }, () =>
    always.length > 0
      ? [
          ...always.map((answer) => `${shortId(answer.id)}  ${localTime(answer.at)}  ${coveredBy(answer)}`),
          '`gate reject ID` withdraws one.',
        ]
      : ['Nothing is approved for always. `gate approve ID --always` does that.'],
  );
}

export function pending(program: Command): void {
  program
    .command('pending')
    .description('list the holds that are waiting for an answer')
    .option('--always', 'list what has been approved for always instead')
    .addOption(jsonOption())
    .action((options: JsonOption & { always?: boolean }) => {
      if (options.always) return listAlways(options);
      const waiting = listPending(readingContext());
      print(options, { pending: waiting }, () =>
        waiting.length > 0
          ? [...waiting.flatMap(rows), 'Answer with `gate approve ID` or `gate reject ID`, or in `gate tui`.']
          : ['Nothing is waiting.'],
      );
    });
}
