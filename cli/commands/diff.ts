import type { Command } from 'commander';
import { Refusal } from '../../gate/base/errors/errors.ts';
import { listed, shortSession } from '../../gate/base/text/printable.ts';
import { type SessionDiff, sessionDiff } from '../../gate/flows/diff/diff.ts';
import { maskedPatch, notesOf, paintedPatch, statLines, totalsOf } from '../../gate/flows/diff/render.ts';
import { settleEnded } from '../../gate/flows/guard/settle.ts';
import { paintFor } from '../../gate/flows/report/paint.ts';
import { recordingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, printJson, warn } from '../common/output.ts';
import { page } from '../common/pager.ts';
import { pathOption, patternsOf, type SelectionOptions, turnOption } from '../common/selection.ts';

interface Options extends JsonOption, SelectionOptions {
  stat?: boolean;
}

const titleOf = ({ session, turn }: SessionDiff): string =>
  `session ${shortSession(session)}${turn === null ? '' : `, turn ${turn}`}`;

function forReader(diff: SessionDiff, { stat }: Options): string {
  const paint = paintFor(process.stdout.isTTY === true, process.env);
  const notes = notesOf(diff).map((note) => paint(note, 'quiet'));
  const totals = `${totalsOf(diff)}  ${titleOf(diff)}`;
  const lines = stat
    ? [...statLines(diff, paint), ...notes, totals]
    : [paint(`# ${totals}`, 'quiet'), ...notes, ...diff.files.flatMap((file) => paintedPatch(file, paint))];
  return `${lines.join('\n')}\n`;
}

/** Nothing in the patches is masked or spelled out, or they would not apply. */
const forProgram = (diff: SessionDiff): Buffer =>
  Buffer.concat([...notesOf(diff).map((note) => Buffer.from(`${note}\n`)), ...diff.files.map(({ patch }) => patch)]);

function run(session: string | undefined, options: Options): void {
  const context = recordingContext();
  const { project } = context;
  // A host sends no event for a call that the person interrupts.
  if (!project.state.dry) settleEnded(context);
  const isPatch = !options.json && !options.stat && !process.stdout.isTTY;
  const paths = patternsOf(project, options);
  const diff = sessionDiff(project, { session, turn: options.turn, paths, binary: isPatch });
  const { files, named, elsewhere, running } = diff;
  if (options.json) {
    const shown = files.map((file) => ({ ...file, patch: options.stat ? undefined : maskedPatch(file) }));
    printJson({ session: diff.session, turn: diff.turn, files: shown, not_shown: named, elsewhere, running });
  } else if (files.length + notesOf(diff).length === 0) warn(`${titleOf(diff)} leaves no change to show`);
  else if (isPatch) process.stdout.write(forProgram(diff));
  else page(forReader(diff, options));

  const pruned = named.filter(({ why }) => why === 'pruned').map(({ path }) => path);
  if (pruned.length > 0)
    throw new Refusal(
      `the diff lacks ${listed(pruned)}, whose saved copies have been pruned`,
      'If the work was committed, `git log -p` has it.',
    );
}

export function diff(program: Command): void {
  program
    .command('diff')
    .description("show what a session changed, shell writes included and anyone else's left out")
    .argument('[session]', "the start of a session's id (default: the last session that changed a file)")
    .addOption(turnOption('only this turn, as `gate checkpoints` numbers them'))
    .addOption(pathOption())
    .option('--stat', 'list the files and count their lines')
    .addOption(jsonOption())
    .action(run);
}
