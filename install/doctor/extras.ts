import { spawnSync } from 'node:child_process';
import type { Project } from '../../gate/base/repo/project.ts';
import { isRecord, tryJson } from '../../gate/base/text/json.ts';
import { count, oneLine } from '../../gate/base/text/printable.ts';
import { adding, removing } from '../extras/extra.ts';
import { guideExtras } from '../extras/guide.ts';
import { type ServerTarget, serverFor, serverIn, serverTargets, startsAs } from '../extras/server.ts';
import { installCommand } from '../files/targets.ts';
import { INSTALLERS } from '../hosts.ts';
import type { Check } from '../protocol/check.ts';
import type { HostInstaller, Server } from '../protocol/installer.ts';

const HELLO = [
  {
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'gate doctor', version: '1' } },
  },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
];

/** Starts the server as a host would. Returns how many tools it lists, or what it said instead. */
function listTools({ root }: Project, { command, args }: Server): number | string {
  const input = HELLO.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
  const run = spawnSync(command, args, { cwd: root, input, encoding: 'utf8', timeout: 30_000 });
  const reply = tryJson(run.stdout?.trim().split('\n').at(-1) ?? '');
  if (isRecord(reply) && isRecord(reply.result) && Array.isArray(reply.result.tools)) return reply.result.tools.length;
  return oneLine(/.*(Error:|gate).*/.exec(run.stderr ?? '')?.[0] ?? run.error?.message ?? 'it gave no answer');
}

function examineServer(project: Project, target: ServerTarget, isLinked: boolean): Omit<Check, 'name'> | undefined {
  const { server, file } = target;
  const { entry, author } = serverIn(target);
  if (author === undefined || author === 'other') return undefined;
  // Only a command that gate itself would write is run.
  if (author === 'person') return { status: 'ok', detail: `${file} has an entry of your own, which was not run` };
  const fix = `Run \`${installCommand(author)} --mcp\`.`;
  if (!startsAs(entry, serverFor(project, author)))
    return { status: 'fail', detail: `gate's entry in ${file} is out of date. ${fix}` };
  if (isLinked) return undefined;
  if (entry.enabled === false || (author !== 'user' && server.isDeclined?.(project)))
    return { status: 'warn', detail: `the server in ${file} is switched off in the host's settings` };
  const tools = listTools(project, entry);
  return typeof tools === 'number'
    ? { status: 'ok', detail: `the server in ${file} lists ${count(tools, 'tool')}` }
    : { status: 'fail', detail: `the server in ${file} does not start: ${tools}. ${fix}` };
}

/** The server is optional, so there is a check only for what is there. */
export function examineServers(project: Project, host: HostInstaller): Check[] {
  const own = serverTargets(project, host, 'clone');
  const servers = [...own, ...serverTargets(project, host, 'user')].flatMap(
    (target, index) => examineServer(project, target, index > 0 && index < own.length) ?? [],
  );
  const authors = own.map((target) => serverIn(target).author);
  const lacking = own
    .filter((_, index) => authors[0] === 'clone' && authors[index] === undefined)
    .map(({ file }) => ({ status: 'warn' as const, detail: `${file} lacks the server. Run \`gate install --mcp\`.` }));
  return [...servers, ...lacking].map((found) => ({ name: `${host.name} mcp`, ...found }));
}

export function examineGuide(project: Project): Check[] {
  return guideExtras(project, Object.values(INSTALLERS))
    .filter((extra) => removing(project, extra).changed && adding(project, extra).changed)
    .map(({ file }) => ({
      name: 'guide',
      status: 'warn',
      detail: `gate's block in ${file} is not this version's. Run \`gate install --shared\`.`,
    }));
}
