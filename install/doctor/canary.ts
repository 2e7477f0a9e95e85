import { spawnSync } from 'node:child_process';
import type { Project } from '../../gate/base/repo/project.ts';
import { isRecord, tryJson } from '../../gate/base/text/json.ts';
import { oneLine } from '../../gate/base/text/printable.ts';
import { hostRules } from '../../hooks/host-rules.ts';
import { CANARY_SESSION } from '../../hooks/locate.ts';
import { ROUTE_VARIABLE } from '../files/hook-script.ts';

/** Runs the installed command as a host would, on a call that every mode must deny. Returns what went wrong, or null. */
export function runCanary({ root }: Project, command: string, route: 'hook' | 'engine'): string | null {
  const event = {
    session_id: CANARY_SESSION,
    cwd: root,
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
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
  const reply = tryJson(run.stdout ?? '');
  if (isRecord(reply) && isRecord(reply.hookSpecificOutput) && reply.hookSpecificOutput.permissionDecision === 'deny')
    return null;
  const lines = `${run.stderr ?? ''}\n${run.stdout ?? ''}`.split('\n').filter((line) => line.trim() !== '');
  const said =
    lines.find((line) => /error|not found/i.test(line) && !line.includes('throw')) ?? lines[0] ?? run.error?.message;
  return `it exited with ${run.status ?? run.signal} and ${said ? `said: ${oneLine(said)}` : 'said nothing'}`;
}
