import type { Command } from 'commander';
import type { HostName } from '../../hooks/hosts.ts';
import { readInput } from '../../hooks/input.ts';
import { main } from '../../hooks/main.ts';
import { answerUnderOldNode, isOldNode } from '../../hooks/old-node.ts';
import { eventHostOption } from '../common/options.ts';

export function hook(program: Command): void {
  program
    .command('hook')
    .description('handle one host event from stdin, as the installed hook does')
    .addOption(eventHostOption())
    .action(({ host }: { host?: HostName }) =>
      isOldNode() ? answerUnderOldNode(readInput().text) : main(host ? ['--host', host] : [], readInput()),
    );
}
