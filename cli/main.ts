import { Command, CommanderError } from 'commander';
import { explainError, GateError } from '../gate/base/errors/errors.ts';
import { VERSION } from '../gate/base/version.ts';
import { printJson, warn } from './common/output.ts';
import { GROUPS } from './groups.ts';

const usageError = (text: string): string => text.trim().replace(/^error: /, '');

const program = new Command('gate')
  .description('Guards a repository while a coding agent works in it. Start with `gate install`.')
  .version(VERSION)
  .exitOverride()
  .configureOutput({ outputError: (text) => warn(usageError(text)) })
  .showHelpAfterError('Add --help for usage.');
for (const [heading, commands] of Object.entries(GROUPS)) {
  program.commandsGroup(heading);
  for (const register of commands) register(program);
}
program.commandsGroup('Help:').helpCommand('help [command]', "show a command's arguments and options");

/** Read off the arguments, since they may not have parsed. What follows `--` is another program's. */
const wantsJson = (): boolean => process.argv.find((word) => word === '--json' || word === '--') === '--json';

function fail(error: string, status: number): void {
  if (wantsJson()) printJson({ error });
  process.exitCode = status;
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit());

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    if (error.exitCode !== 0) fail(usageError(error.message), 2);
    return;
  }
  warn(explainError(error));
  fail(explainError(error), error instanceof GateError ? error.exitCode : 2);
});
