import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { Fault } from '../../gate/base/errors/errors.ts';
import { loadBundle } from '../../gate/base/loader/bundles.ts';
import { warn } from '../common/output.ts';
import { callFrom } from '../mcp/call.ts';

export function mcp(program: Command): void {
  program
    .command('mcp')
    .description("serve gate's tools to an agent over stdio; `gate install --mcp` has the hosts start it")
    .action(async () => {
      const server = loadBundle<typeof import('../mcp/bundle.ts')>('mcp');
      if (!server) throw new Fault(`mcp.cjs is missing from ${__dirname}`, 'Install gate-hook again.');
      if (isatty(0)) warn('waiting for an MCP client on stdin. Ctrl+D ends it.');
      await server.serve(callFrom(process.cwd()), warn);
    });
}
