import { type Command, InvalidArgumentError } from 'commander';
import { listWarnings } from '../../gate/record/policy/bounds.ts';
import { changeScope, TASK_SOURCE } from '../../gate/record/policy/task-scope.ts';
import { signOfAgent } from '../../hooks/agent-shell.ts';
import { boundsInForce, describeBounds } from '../actions/scope.ts';
import { readingContext, recordingContext, requireReadablePolicy } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print, warn } from '../common/output.ts';

interface Options extends JsonOption {
  forbid?: string[];
  maxFiles?: number;
  maxLines?: number;
  clear?: boolean;
}

function limit(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number.');
}

function run(editable: string[], { json, ...options }: Options): void {
  const { forbid: forbidden = [], ...rest } = options;
  const changes = editable.length + Object.keys(options).length > 0;
  const context = changes ? recordingContext() : readingContext();
  requireReadablePolicy(context);
  if (changes) {
    const by = signOfAgent(context.project, 'scope') ? 'agent' : 'person';
    changeScope(context, { cwd: process.cwd(), editable, forbidden, ...rest }, by);
    for (const warning of listWarnings([...editable, ...forbidden], TASK_SOURCE)) warn(warning);
  }
  const data = boundsInForce(context);
  print({ json }, data, () => describeBounds(context, data));
}

export function scope(program: Command): void {
  program
    .command('scope')
    .description('set the bounds of the task at hand, or show those in force')
    .argument('[path...]', 'the files, folders or globs where the task belongs')
    .option('--forbid <path...>', 'add areas that must not change')
    .option('--max-files <number>', 'the most files to change', limit)
    .option('--max-lines <number>', 'the most lines to add and remove', limit)
    .option('--clear', 'drop what was set before')
    .addOption(jsonOption())
    .action(run);
}
