import type { Command } from 'commander';
import { dependentsAt, describeDependents } from '../actions/dependents.ts';
import { recordingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print } from '../common/output.ts';

export function dependents(program: Command): void {
  program
    .command('dependents')
    .description('list the uses of a file or of one of its symbols, and the tests that they reach')
    .argument('<target>', 'PATH, PATH#SYMBOL or PATH#SYMBOL.MEMBER')
    .addOption(jsonOption())
    .action((target: string, options: JsonOption) => {
      const found = dependentsAt(recordingContext().project, process.cwd(), target);
      print(options, found, () => describeDependents(found));
    });
}
