import { recordOf } from '../../gate/base/text/json.ts';
import { otherTool, readEnvelope, toolOf } from '../protocol/envelope.ts';
import type { Host } from '../protocol/host.ts';
import { stringAt } from '../protocol/salvage.ts';
import { runsShell } from './tools.ts';

// Other programs load Claude Code's settings and run its hooks, with tools and fields of their own.

/** Variables are no sign by themselves: Claude Code inherits them when it runs inside one of these. */
function guestOf(event: Record<string, unknown>): string | undefined {
  if ('cursor_version' in event) return 'Cursor';
  const isForeign = ['timestamp', 'conversation_id', 'workspace_roots'].some((key) => key in event);
  if (!isForeign || 'prompt_id' in event || 'permission_mode' in event) return undefined;
  return 'a program other than Claude Code';
}

/** The event in Claude Code's terms. Its transcript is in a format that gate does not know. */
function translated(event: Record<string, unknown>): Record<string, unknown> {
  const { hook_event_name: name, session_id, conversation_id, cwd, workspace_roots: roots, tool_name: tool } = event;
  return {
    ...event,
    hook_event_name: typeof name === 'string' ? name.replace(/^./, (first) => first.toUpperCase()) : name,
    session_id: session_id ?? conversation_id,
    cwd: stringAt(event.tool_input, 'cwd') ?? (cwd || [roots].flat()[0]),
    tool_name: tool === 'Shell' ? 'Bash' : tool,
    transcript_path: null,
  };
}

/** The descriptor for an event that another program sent, if it did. Its writes are judged by their paths. */
export function asGuest(claude: Host, json: unknown): Host | undefined {
  const title = guestOf(recordOf(json));
  if (!title) return undefined;
  return {
    ...claude,
    caveat: `this session runs in ${title}, which gate does not support. Command and path rules apply as far as its calls can be read, but writes are checked only after they land, and claims are not checked.`,
    read(given) {
      const envelope = readEnvelope(translated(recordOf(given)));
      const event = claude.read(envelope);
      const isOther = event.kind === 'before' && !runsShell(toolOf(envelope), recordOf(envelope.tool_input));
      return isOther ? { ...event, intent: () => otherTool(envelope, true) } : event;
    },
    canAsk: () => false,
  };
}
