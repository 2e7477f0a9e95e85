import type { Command } from 'commander';
import { readInput } from '../../hooks/input.ts';
import { main } from '../../hooks/main.ts';
import type { HostName } from '../../hooks/protocol/host.ts';
import { eventHostOption } from '../common/options.ts';

export function hook(program: Command): void {
  program
    .command('hook')
    .description('handle one host event from stdin, as the installed hook does')
    .addOption(eventHostOption())
    .action(({ host }: { host?: HostName }) => main(host ? ['--host', host] : [], readInput()));
}
