import { Command, CommanderError } from 'commander';
import { explainError, GateError } from '../gate/errors.ts';
import { SCHEMA_VERSION, VERSION } from '../gate/version.ts';
import * as candidates from './groups/candidates.ts';
import * as checkpoints from './groups/checkpoints.ts';
import * as events from './groups/events.ts';
import * as graph from './groups/graph.ts';
import * as learning from './groups/learning.ts';
import * as reports from './groups/reports.ts';
import * as scope from './groups/scope.ts';
import * as setup from './groups/setup.ts';
import * as shell from './groups/shell.ts';
import { warn } from './output.ts';

const GROUPS = [setup, candidates, checkpoints, reports, scope, graph, learning, shell, events];

const program = new Command('gate')
  .description('Guards a repository while a coding agent works in it.')
  .version(VERSION)
  .exitOverride()
  .showHelpAfterError('Add --help for usage.');
for (const { heading, commands } of GROUPS) {
  program.commandsGroup(heading);
  for (const register of commands) register(program);
}
program.commandsGroup('Help:').helpCommand('help [command]', "show a command's arguments and options");

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit());

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  warn(explainError(error));
  if (process.argv.includes('--json'))
    process.stdout.write(`${JSON.stringify({ schema_version: SCHEMA_VERSION, error: explainError(error) })}\n`);
  process.exitCode = error instanceof GateError ? error.exitCode : 2;
});
