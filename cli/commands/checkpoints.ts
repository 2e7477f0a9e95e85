import type { Command } from 'commander';
import { count, listed, oneLine, shortSession } from '../../gate/base/text/printable.ts';
import { localTime } from '../../gate/base/text/time.ts';
import { listCheckpoints, listTurns, type TurnSummary } from '../../gate/flows/rewind/list.ts';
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

function turnHeading({ number, session, prompt, changed, rewound, elsewhere }: TurnSummary): string {
  const others = elsewhere.map(
    ({ worktree, files }) => `${count(files, 'file')} in the worktree ${oneLine(worktree || 'main')}`,
  );
  const here = changed.length > 0 ? [count(changed.length, 'file')] : [];
  const back = rewound.length === 0 ? [] : [rewound.length < changed.length ? `${rewound.length} rewound` : 'rewound'];
  const title = `Turn ${number} of ${shortSession(session)}${prompt ? `: ${oneLine(prompt, 70)}` : ''}`;
  return `${title}  (${[...here, ...back, ...others].join(', ')})`;
}

type Summary = ReturnType<typeof summary>;

function rowOf({ id, at, session, reason, label, changed }: Summary): string {
  const what =
    reason === 'start' ? 'session start' : `before ${reason === 'command' ? '$' : reason} ${oneLine(label, 70)}`;
  const files = changed.length > 0 ? `  (${count(changed.length, 'file')})` : '';
  return `${id}  ${localTime(Date.parse(at))}  ${shortSession(session)}  ${what}${files}`;
}

/** Each turn has a heading, with its checkpoints below it. One that worked only in other worktrees has none here. */
function rows(shown: Summary[], turns: TurnSummary[]): string[] {
  const turnOf = (row?: Summary): TurnSummary | undefined =>
    turns.find(
      ({ session, turn }) => session === row?.session && turn === row.turn && /^(command|write)$/.test(row.reason),
    );
  const blocks = shown.map((row, index) => {
    const [turn, previous] = [turnOf(row), shown[index - 1]];
    const isNews = row.skipped.length > 0 && row.skipped.join() !== previous?.skipped.join();
    const lines = [rowOf(row), ...(isNews ? [`  not saved: ${listed(row.skipped, 5)}`] : [])];
    const heading = turn && turn !== turnOf(previous) ? [turnHeading(turn)] : [];
    return { at: Date.parse(row.at), lines: [...heading, ...lines.map((line) => (turn ? `  ${line}` : line))] };
  });
  const oldest = blocks.at(-1)?.at ?? 0;
  const away = turns
    .filter((turn) => turn.at >= oldest && !shown.some((row) => turnOf(row) === turn))
    .map((turn) => ({ at: turn.at, lines: [turnHeading(turn)] }));
  return [...blocks, ...away].sort((a, b) => b.at - a.at).flatMap(({ lines }) => lines);
}

export function checkpoints(program: Command): void {
  program
    .command('checkpoints')
    .description('list the turns, and the moments that this worktree can be rewound to, newest first')
    .option('--session <id>', "only this session's")
    .option('--all', `show more than the last ${SHOWN}`)
    .addOption(jsonOption())
    .action((options: JsonOption & { session?: string; all?: boolean }) => {
      const context = readingContext();
      const all = listCheckpoints(context, options.session).reverse().map(summary);
      const shown = options.all ? all : all.slice(0, SHOWN);
      const more = all.length > shown.length ? [`and ${all.length - shown.length} older: add --all`] : [];
      const sessions = new Set((options.json ? all : shown).map(({ session }) => session));
      const turns = [...sessions].flatMap((session) => listTurns(context, session)).sort((a, b) => b.at - a.at);
      const dated = turns.map((turn) => ({ ...turn, at: new Date(turn.at).toISOString() }));
      print(options, { checkpoints: all, turns: dated }, () =>
        all.length > 0
          ? [...rows(shown, turns), ...more]
          : ['There are no checkpoints yet. The hook takes them as an agent works.'],
      );
    });
}
