import { isRecord } from '../../gate/base/text/json.ts';
import type { ShellDialect } from '../../gate/parse/shell/core/effect.ts';
import { type Envelope, folderOf } from './envelope.ts';
import type { EventDetails, RanCommand } from './events.ts';

/** The command of a PostToolUse event, which hosts give in the same fields. */
export function ranCommand(
  envelope: Envelope,
  dialect: RanCommand['dialect'],
  status: RanCommand['status'],
  output: unknown,
): RanCommand | undefined {
  const text = isRecord(envelope.tool_input) ? envelope.tool_input.command : undefined;
  if (typeof text !== 'string') return undefined;
  return { text, cwd: folderOf(envelope), dialect, status, output: typeof output === 'string' ? output : '' };
}

export const durationOf = ({ duration_ms: ms }: Envelope): number | undefined =>
  typeof ms === 'number' ? ms : undefined;

export function stopDetails(envelope: Envelope, busy: boolean): Extract<EventDetails, { kind: 'stop' }> {
  const { last_assistant_message: message, stop_hook_active: active } = envelope as Record<string, unknown>;
  return { kind: 'stop', busy, message: typeof message === 'string' ? message : null, again: active === true };
}

/** A host with a tool for commands that names no shell runs PowerShell on Windows. */
export const platformDialect = (): ShellDialect => (process.platform === 'win32' ? 'powershell' : 'sh');
