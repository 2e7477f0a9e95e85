import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { ZodType } from 'zod';
import { oneLine } from '../../gate/base/text/printable.ts';
import { VERSION } from '../../gate/base/version.ts';
import { ALL_HOSTS } from '../../hooks/hosts.ts';
import { type Arguments, TOOLS, type ToolName } from './tools.ts';

// This bundle holds the protocol alone. The work is done by the CLI's own functions, which are passed in.

const MAX_MESSAGE_BYTES = 2 ** 27;

export type CallTool = <Name extends ToolName>(
  name: Name,
  args: Arguments<Name>,
  meta: Record<string, unknown>,
) => Promise<CallToolResult>;

/** Serves until stdin closes. */
export async function serve(call: CallTool, warn: (message: string) => void): Promise<void> {
  const sandboxes = ALL_HOSTS.flatMap(({ mcp }) => mcp?.sandbox ?? []);
  const server = new McpServer(
    { name: 'gate', version: VERSION },
    {
      capabilities: { experimental: Object.fromEntries(sandboxes.map(({ capability }) => [capability, {}])) },
      instructions:
        'Call explore before you change shared code. Submit a change across files to assess as one candidate, then apply it. Only the person can approve what is held.',
    },
  );
  // Calls take turns, so that none changes files while another waits for git.
  let last: Promise<unknown> = Promise.resolve();
  function inTurn(work: () => Promise<CallToolResult>): Promise<CallToolResult> {
    const result = last.then(work, work);
    last = result;
    return result;
  }
  for (const [name, tool] of Object.entries(TOOLS) as [ToolName, { inputSchema: ZodType<Arguments<ToolName>> }][])
    server.registerTool(name, tool, (args, { _meta = {} }) => inTurn(() => call(name, args, _meta)));
  server.server.onerror = ({ message }) => warn(`a message was skipped: ${oneLine(message.replace(/\s+/g, ' '))}`);
  await server.connect(new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES }));
}
