import type { Command } from 'commander';
import { diagnose } from '../../install/doctor/diagnose.ts';
import { readingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { failIf, type JsonOption, print } from '../common/output.ts';

export function doctor(program: Command): void {
  program
    .command('doctor')
    .description('check that the installed hooks really deny, and show the mode in force')
    .addOption(jsonOption())
    .action(async (options: JsonOption) => {
      const diagnosis = await diagnose(readingContext());
      print(options, diagnosis, () =>
        diagnosis.checks.map(({ name, status, detail }) => `${status.padEnd(4)}  ${name.padEnd(16)}  ${detail}`),
      );
      failIf(!diagnosis.ok);
    });
}
