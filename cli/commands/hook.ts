import type { Command } from 'commander';
import type { HostName } from '../../hooks/hosts.ts';
import { readInput } from '../../hooks/input.ts';
import { main } from '../../hooks/main.ts';
import { eventHostOption } from '../common/options.ts';

export function hook(program: Command): void {
  program
    .command('hook')
    .description('handle one host event from stdin, as the installed hook does')
    .addOption(eventHostOption())
    .action(({ host }: { host?: HostName }) => main(host ? ['--host', host] : [], readInput()));
}
