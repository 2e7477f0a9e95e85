import { resolve } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../gate/base/errors/errors.ts';
import { realEntry } from '../../gate/base/repo/paths.ts';
import { absoluteOf, nameOf } from '../../gate/base/repo/place.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { count, oneLine } from '../../gate/base/text/printable.ts';
import { prepareRewind, type Rewind } from '../../gate/flows/rewind/rewind.ts';
import { confirm } from '../common/confirm.ts';
import { recordingContext, writingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { failIf, type JsonOption, print } from '../common/output.ts';
import { withWatcher } from '../common/transaction-watcher.ts';

interface Options extends JsonOption {
  session?: string;
  path?: string[];
  dryRun?: boolean;
  yes?: boolean;
  undo?: boolean;
  force?: boolean;
}

const INFERRED =
  "* Inferred to be the agent's: it changed while the agent's program ran. A save of yours just then would look the same.";

const patternOf = (project: Project, path: string): string => nameOf(project, realEntry(resolve(path))) || '**';

function filesOf(project: Project, { restore }: Rewind): { path: string; action: string; inferred?: true }[] {
  return restore.map(({ path, content, inferred }) => ({
    path,
    action: content === null ? 'delete' : statOf(absoluteOf(project, path)) ? 'restore' : 'recreate',
    inferred: inferred || undefined,
  }));
}

function preview({ target, left, unattributed, lasting }: Rewind, files: ReturnType<typeof filesOf>): string[] {
  const section = (title: string, rows: string[]): string[] =>
    rows.length > 0 ? [title, ...rows.map((row) => `  ${oneLine(row, 400)}`)] : [];
  const when =
    target.reason === 'start'
      ? 'the start of the session'
      : `before ${target.reason === 'command' ? '$' : target.reason} ${target.label}`;
  return [
    `Back to ${target.id}, ${oneLine(when)}`,
    ...files.map(({ path, action, inferred }) => `  ${action.padEnd(8)}  ${oneLine(path)}${inferred ? '  *' : ''}`),
    ...(files.some(({ inferred }) => inferred) ? [INFERRED] : []),
    ...section(
      `Left as they are (to overwrite one: gate rewind ${target.id} --path FILE --force)`,
      left.map(({ path, why }) => `${path}: ${why}`),
    ),
    ...section("Not known to be the session's (name one with --path to rewind it)", unattributed),
    ...section('Not undone by a rewind', lasting),
  ];
}

async function run(id: string | undefined, options: Options): Promise<void> {
  if (options.force && !options.path) throw new InputError('--force needs --path', 'Name the files to overwrite.');
  const context = options.dryRun ? recordingContext() : writingContext();
  const { project } = context;
  const paths = (options.path ?? []).map((path) => patternOf(project, path));
  const rewind = await prepareRewind(context, {
    id,
    session: options.session,
    paths,
    undo: options.undo === true,
    force: options.force === true,
  });
  const planned = filesOf(project, rewind);
  const due = planned.length > 0 && !options.dryRun;
  const asks = due && !options.yes;
  const agreed =
    due &&
    (!asks ||
      (await confirm(options, preview(rewind, planned).join('\n'), `Rewind ${count(planned.length, 'file')}?`)));
  const outcome = { ...rewind, id: null, ...(agreed && withWatcher(project, rewind.perform)) };

  const { target, left, unattributed, lasting, id: undo } = outcome;
  const failed = new Set(left.map(({ path }) => path));
  const files = planned.filter(({ path }) => !failed.has(path));
  const done = options.undo
    ? `Undid the rewind of ${count(files.length, 'file')}.`
    : `Rewound ${count(files.length, 'file')}. \`gate rewind --undo\` takes that back.`;
  const ending = agreed ? done : files.length === 0 ? 'There is nothing to put back.' : 'Nothing was changed.';
  const data = {
    checkpoint: target.id,
    session: target.session,
    rewound: agreed,
    files,
    left,
    unattributed,
    not_undone: lasting,
    undo,
  };
  print(options, data, () => [...(asks && files.length === planned.length ? [] : preview(outcome, files)), ending]);
  failIf(!options.dryRun && (left.length > 0 || (due && !agreed)));
}

export function rewind(program: Command): void {
  program
    .command('rewind')
    .description('put back the files that a session changed')
    .argument('[id]', "a checkpoint's id (default: the start of the last turn that changed files)")
    .option('--session <id>', 'look only at this session')
    .option('--path <path>', 'only this file or folder; can be repeated', (path: string, paths: string[] = []) => [
      ...paths,
      path,
    ])
    .option('--force', 'with --path: overwrite what someone else has changed since')
    .option('--dry-run', 'show what would be put back, and change no file')
    .option('-y, --yes', 'do not ask')
    .option('--undo', 'take back the last rewind')
    .addOption(jsonOption())
    .action(run);
}
