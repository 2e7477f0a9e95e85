import { Command, CommanderError } from 'commander';
import { explainError, Fault, GateError } from '../gate/base/errors/errors.ts';
import { VERSION } from '../gate/base/version.ts';
import { describeOldNode, isOldNode, OLDEST_NODE } from '../hooks/old-node.ts';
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

// These say what is wrong in their own way, or are the way out.
const UNDER_ANY_NODE = ['doctor', 'hook', 'uninstall'];
program.hook('preAction', (_, command) => {
  if (isOldNode() && !UNDER_ANY_NODE.includes(command.name()))
    throw new Fault(describeOldNode(), `Run this with Node ${OLDEST_NODE} or later.`);
});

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
