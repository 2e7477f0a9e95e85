import type { Command } from 'commander';
import { InputError } from '../../gate/base/errors/errors.ts';
import { count, oneLine } from '../../gate/base/text/printable.ts';
import { localTime } from '../../gate/base/text/time.ts';
import { sessionLog } from '../../gate/flows/report/log.ts';
import { chooseSession } from '../../gate/flows/report/sessions.ts';
import { listSessions } from '../../gate/record/session/session.ts';
import { readingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, printPainted, warn } from '../common/output.ts';

export function log(program: Command): void {
  program
    .command('log')
    .description("show the timeline of a session's assessments, holds, approvals and checkpoints")
    .argument('[session]', '"latest", the start of a session\'s id, or the path of a transcript', 'latest')
    .addOption(jsonOption())
    .action((which: string, options: JsonOption) => {
      const context = readingContext();
      const { state } = context.project;
      const session = chooseSession(context, which).record ?? (which === 'latest' ? listSessions(state)[0] : undefined);
      if (!session)
        throw new InputError(
          "gate's hook did not see that session in this repository",
          '`gate report` replays its transcript.',
        );
      const { entries, damaged } = sessionLog(state, session);
      if (damaged > 0) warn(`${count(damaged, 'damaged ledger line')} left out`);
      printPainted(
        options,
        { session_id: session.id, host: session.host, entries, damaged_lines: damaged },
        (paint) => [
          paint(`session ${oneLine(session.id)}`, 'title'),
          ...entries.map(
            ({ at, type, text }) =>
              `${paint(localTime(Date.parse(at)), 'quiet')}  ${paint(oneLine(type).padEnd(11), type)}  ${oneLine(text)}`,
          ),
        ],
      );
    });
}
