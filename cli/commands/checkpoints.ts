import type { Command } from 'commander';
import { count, listed, oneLine } from '../../gate/base/text/printable.ts';
import { localTime } from '../../gate/base/text/time.ts';
import { listCheckpoints } from '../../gate/flows/rewind/rewind.ts';
import type { Checkpoint } from '../../gate/record/checkpoint/checkpoint-log.ts';
import { readingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print } from '../common/output.ts';

const SHOWN = 30;

function summary({ id, session, turn, at, head, branch, reason, label, skipped, steps }: Checkpoint) {
  return {
    id,
    session,
    turn,
    at: new Date(at).toISOString(),
    head,
    branch,
    reason,
    label,
    changed: steps.map(({ path }) => path),
    skipped,
  };
}

function rows(shown: ReturnType<typeof summary>[]): string[] {
  return shown.flatMap(({ id, at, session, reason, label, changed, skipped }, index) => {
    const what =
      reason === 'start' ? 'session start' : `before ${reason === 'command' ? '$' : reason} ${oneLine(label, 70)}`;
    const row = `${id}  ${localTime(Date.parse(at))}  ${oneLine(session).slice(0, 8)}  ${what}${changed.length > 0 ? `  (${count(changed.length, 'file')})` : ''}`;
    const repeated = skipped.join() === (shown[index - 1]?.skipped.join() ?? '');
    return skipped.length > 0 && !repeated ? [row, `  not saved: ${listed(skipped, 5)}`] : [row];
  });
}

export function checkpoints(program: Command): void {
  program
    .command('checkpoints')
    .description('list the moments that this worktree can be rewound to, newest first')
    .option('--session <id>', "only this session's")
    .option('--all', `show more than the last ${SHOWN}`)
    .addOption(jsonOption())
    .action((options: JsonOption & { session?: string; all?: boolean }) => {
      const all = listCheckpoints(readingContext(), options.session).reverse().map(summary);
      const shown = options.all ? all : all.slice(0, SHOWN);
      const more = all.length > shown.length ? [`and ${all.length - shown.length} older: add --all`] : [];
      print(options, { checkpoints: all }, () =>
        all.length > 0
          ? [...rows(shown), ...more]
          : ['There are no checkpoints yet. The hook takes them as an agent works.'],
      );
    });
}
