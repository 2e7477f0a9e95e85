import type { Command } from 'commander';
import { InputError } from '../../gate/base/errors/errors.ts';
import { count } from '../../gate/base/text/printable.ts';
import { prepareRewind } from '../../gate/flows/rewind/rewind.ts';
import { filesOf, preview } from '../actions/rewind.ts';
import { confirm } from '../common/confirm.ts';
import { recordingContext, writingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { failIf, type JsonOption, print, warn } from '../common/output.ts';
import { pathOption, patternsOf, type SelectionOptions, turnOption } from '../common/selection.ts';
import { withWatcher } from '../common/transaction-watcher.ts';

interface Options extends JsonOption, SelectionOptions {
  session?: string;
  dryRun?: boolean;
  yes?: boolean;
  undo?: boolean;
  force?: boolean;
}

async function run(id: string | undefined, options: Options): Promise<void> {
  if (options.force && !options.path) throw new InputError('--force needs --path', 'Name the files to overwrite.');
  if (options.turn !== undefined && (id !== undefined || options.undo))
    throw new InputError(`--turn cannot go with ${options.undo ? '--undo' : "a checkpoint's id"}`, 'Give one of them.');
  const context = options.dryRun ? recordingContext() : writingContext();
  const { project } = context;
  const rewind = await prepareRewind(context, {
    id,
    session: options.session,
    turn: options.turn,
    paths: patternsOf(project, options),
    undo: options.undo === true,
    force: options.force === true,
  });
  const planned = filesOf(project, rewind);
  const due = planned.length > 0 && !options.dryRun;
  const asks = due && !options.yes;
  const agreed =
    due &&
    (!asks ||
      (await confirm(
        options,
        preview(context, rewind, planned).join('\n'),
        `Rewind ${count(planned.length, 'file')}?`,
      )));
  const outcome = { ...rewind, id: null, ...(agreed && withWatcher(project, rewind.perform)) };

  const { target, left, unattributed, lasting, detour, id: undo } = outcome;
  const failed = new Set(left.map(({ path }) => path));
  const files = planned.filter(({ path }) => !failed.has(path));
  const done = options.undo
    ? `Undid the rewind of ${count(files.length, 'file')}.`
    : `Rewound ${count(files.length, 'file')}. \`gate rewind --undo\` takes that back.`;
  const ending = agreed ? done : files.length === 0 ? 'There is nothing to put back.' : 'Nothing was changed.';
  const data = {
    checkpoint: target.id,
    session: target.session,
    turn: outcome.turn,
    rewound: agreed,
    files,
    left,
    unattributed,
    not_undone: lasting,
    undo,
  };
  print(options, data, () => [
    ...(asks && files.length === planned.length ? [] : preview(context, outcome, files)),
    ending,
  ]);
  if (detour) warn(`the rest must wait, since ${detour.cause}. Run \`${detour.command}\`, then rewind again.`);
  failIf(!options.dryRun && (left.length > 0 || detour !== undefined || (due && !agreed)));
}

export function rewind(program: Command): void {
  program
    .command('rewind')
    .description('put back the files that a session changed')
    .argument('[id]', "a checkpoint's id to go back to (default: take back the last turn that changed files)")
    .option('--session <id>', 'look only at this session')
    .addOption(turnOption('take back this turn alone, and keep later work'))
    .addOption(pathOption())
    .option('--force', 'with --path: overwrite what someone else has changed since')
    .option('--dry-run', 'show what would be put back, and change no file')
    .option('-y, --yes', 'do not ask')
    .option('--undo', 'take back the last rewind')
    .addOption(jsonOption())
    .action(run);
}
