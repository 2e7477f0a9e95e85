import { callOf, commonFields, type Envelope, folderOf, readEnvelope } from '../protocol/envelope.ts';
import { ranCommand, stopDetails } from '../protocol/event-details.ts';
import type { EventDetails, Host } from '../protocol/host.ts';
import { replyToCodex } from './reply.ts';
import { intentOf, shellDialect } from './tools.ts';

const UNUSED_EVENTS =
  /^(UserPromptSubmit|PermissionRequest|Subagent(Start|Stop)|Interrupt|SessionEnd|(Pre|Post)(Compact|ModelRequest))$/;

function detailsOf(envelope: Envelope): EventDetails {
  const call = () => callOf(envelope, { canAsk: false, transcript: envelope.transcript_path ?? null });
  switch (envelope.hook_event_name) {
    case 'PreToolUse':
      return { kind: 'before', call: call(), intent: () => intentOf(envelope) };
    case 'PostToolUse':
      // Codex reports a command's output and not its exit status.
      return {
        kind: 'after',
        call: call(),
        status: 'succeeded',
        command: ranCommand(envelope, shellDialect(), 'unknown', envelope.tool_response),
      };
    case 'SessionStart':
      return { kind: 'start' };
    case 'Stop':
      return stopDetails(envelope, false);
    default:
      return { kind: 'other', known: UNUSED_EVENTS.test(envelope.hook_event_name) };
  }
}

export const codex: Host = {
  name: 'codex',
  read(event) {
    const envelope = readEnvelope(event);
    // A command's `cwd` is its own working folder, which can be anywhere. The hook's process stays where Codex was started.
    const started = envelope.tool_name === 'Bash' ? process.cwd() : null;
    const fields = commonFields('codex', envelope, [envelope.workspace_cwd, folderOf(envelope), started]);
    // A subagent's events name its own rollout, which is not the session's.
    if (envelope.agent_id) fields.caller.transcript = null;
    return { ...fields, ...detailsOf(envelope) };
  },
  canAsk: () => false,
  reply: replyToCodex,
};
