import { createHash } from 'node:crypto';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { CLI } from './repo.ts';

export const SHOP = {
  'src/price.ts': 'export function price(count: number): number {\n  return count * 2;\n}\n',
  'src/cart.ts': "import { price } from './price';\nexport const total = () => price(3);\n",
  'src/price.test.ts': "import { price } from './price';\nprice(1);\n",
};

/** `price` becomes `cost`: in its file's name, and in both of its users. */
export const RENAME = [
  { path: 'src/price.ts', delete: true },
  { path: 'src/cost.ts', content: SHOP['src/price.ts'].replace('price', 'cost') },
  ...['src/cart.ts', 'src/price.test.ts'].map((path) => ({ path, content: SHOP[path].replaceAll('price', 'cost') })),
] as { path: string; content?: string; delete?: boolean }[];

const hash = (text) => (text === undefined ? null : createHash('sha256').update(text).digest('hex'));
export const RENAME_ID = hash(
  JSON.stringify(RENAME.map(({ path, content }) => [path, hash(SHOP[path]), hash(content)]).sort()),
);

/** The SDK's own client, on the built server. `call` gives the structured result, with `text`, and `error` if it is one. */
export async function connect(where, { command, args } = { command: process.execPath, args: [CLI, 'mcp'] }) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, cwd: where.root, env: where.env, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  async function call(name, input = {}, _meta?) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: input, _meta });
    const { text } = content[0];
    return { ...structuredContent, text, error: isError ? text : undefined };
  }
  /** A call as a host makes it, between the hook's two events. */
  async function callAs(agent, name, input = {}) {
    const made = agent.call(`mcp__gate__${name}`, input);
    const before = agent.pre(made);
    const key = agent.host === 'claude' ? 'claudecode/toolUseId' : 'callId';
    const result = await call(name, input, { [key]: made.tool_use_id });
    agent.log(made, { content: result.text, is_error: result.error !== undefined });
    return { ...result, hook: before.stdout + agent.post(made).stdout };
  }
  return { client, call, callAs };
}
