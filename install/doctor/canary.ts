import { spawnSync } from 'node:child_process';
import type { Project } from '../../gate/base/repo/project.ts';
import { recordOf, tryJson } from '../../gate/base/text/json.ts';
import { oneLine } from '../../gate/base/text/printable.ts';
import { hostRules } from '../../hooks/host-rules.ts';
import { CANARY_SESSION } from '../../hooks/locate.ts';
import { ROUTE_VARIABLE } from '../files/hook-script.ts';
import { COULD_NOT_CHECK } from '../files/registration.ts';
import type { HostInstaller } from '../protocol/installer.ts';

const USUAL = {
  tool: 'Bash',
  denies: (reply: Record<string, unknown>): boolean => recordOf(reply.hookSpecificOutput).permissionDecision === 'deny',
};

/** Runs the installed command as a host would, on a call that every mode must deny. Returns what went wrong, or null. */
export function runCanary(
  { root }: Project,
  host: HostInstaller,
  command: string,
  route: 'hook' | 'engine',
): string | null {
  const { tool, denies } = { ...USUAL, ...host.doctor.canary };
  const event = {
    session_id: CANARY_SESSION,
    cwd: root,
    hook_event_name: host.beforeEvent,
    tool_name: tool,
    tool_input: { command: 'gate off' },
    tool_use_id: 'canary',
  };
  const env = {
    ...process.env,
    [ROUTE_VARIABLE]: route,
    ...Object.fromEntries(hostRules.shell.rootVariables.map((name) => [name, root])),
  };
  const run = spawnSync(command, {
    shell: true,
    cwd: root,
    env,
    input: JSON.stringify(event),
    encoding: 'utf8',
    timeout: 30_000,
  });
  // A host may take lines of progress before the reply. A command that fails closed denies even when the hook did not run.
  const printed = (run.stdout ?? '').replace(/^(\{"type":.*\n)+/, '');
  if (denies(recordOf(tryJson(printed))) && !printed.includes(COULD_NOT_CHECK)) return null;
  const lines = `${run.stderr ?? ''}\n${run.stdout ?? ''}`.split('\n').filter((line) => line.trim() !== '');
  const said =
    lines.find((line) => /error|not found/i.test(line) && !line.includes('throw')) ?? lines[0] ?? run.error?.message;
  return `it exited with ${run.status ?? run.signal} and ${said ? `said: ${oneLine(said)}` : 'said nothing'}`;
}
