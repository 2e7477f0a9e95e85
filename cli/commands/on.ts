import type { Command } from 'commander';
import { switchOff } from '../../gate/record/policy/switch.ts';
import { writingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print } from '../common/output.ts';

export function on(program: Command): void {
  program
    .command('on')
    .description('switch gate back on')
    .addOption(jsonOption())
    .action((options: JsonOption) => {
      const { project, policy } = writingContext();
      switchOff(project.state, undefined);
      print(options, { on: true, mode: policy.mode }, () => [`gate is on, in ${policy.mode} mode.`]);
    });
}
