import { isRecord } from '../../gate/base/text/json.ts';
import { callOf, commonFields, type Envelope, folderOf, readEnvelope } from '../protocol/envelope.ts';
import { platformDialect, ranCommand, stopDetails } from '../protocol/event-details.ts';
import type { EventDetails } from '../protocol/events.ts';
import type { Host } from '../protocol/host.ts';
import { jsonReply } from '../protocol/reply.ts';
import { salvageEnvelope } from '../protocol/salvage.ts';
import { planIfPatch } from './predict.ts';
import { replyToCodex } from './reply.ts';
import { codexRollout } from './rollout.ts';
import { rootTurnOf } from './rollout-files.ts';
import { requireSandboxAllows, SANDBOX_META } from './sandbox.ts';
import {
  CODEX_SETTINGS,
  codexFolder,
  codexTurnsHooksOff,
  codexUnhooks,
  isCodexScratch,
  isCodexSettings,
} from './settings.ts';
import { intentOf, salvageTool } from './tools.ts';
import { codexRuns } from './trust.ts';

const UNUSED_EVENTS =
  /^(UserPromptSubmit|PermissionRequest|Subagent(Start|Stop)|Interrupt|SessionEnd|(Pre|Post)(Compact|ModelRequest))$/;

function detailsOf(envelope: Envelope): EventDetails {
  const call = () => callOf(envelope, envelope.transcript_path ?? null);
  switch (envelope.hook_event_name) {
    case 'PreToolUse':
      return { kind: 'before', call: call(), intent: () => intentOf(envelope) };
    case 'PostToolUse':
      // Codex reports a command's output and not its exit status.
      return {
        kind: 'after',
        call: call(),
        status: 'succeeded',
        command: ranCommand(envelope, platformDialect(), 'unknown', envelope.tool_response),
      };
    case 'SessionStart':
      return { kind: 'start' };
    case 'Stop':
      return stopDetails(envelope, false);
    default:
      return { kind: 'other', known: UNUSED_EVENTS.test(envelope.hook_event_name) };
  }
}

export const codex: Host<'codex'> = {
  name: 'codex',
  title: 'Codex',
  recognises: (event) => isRecord(event) && ('turn_id' in event || event.tool_name === 'apply_patch'),
  beforeEvent: 'PreToolUse',
  read(event) {
    const envelope = readEnvelope(event);
    // A command's `cwd` is its own working folder, which can be anywhere. The hook's process stays where Codex was started.
    const started = envelope.tool_name === 'Bash' ? process.cwd() : null;
    const fields = commonFields('codex', envelope, [envelope.workspace_cwd, folderOf(envelope), started]);
    // A subagent's events name its own rollout, which is not the session's.
    const { transcript, turn } = fields.caller;
    if (envelope.agent_id)
      Object.assign(fields.caller, { transcript: null, turn: (transcript && rootTurnOf(transcript)) ?? turn });
    return { ...fields, ...detailsOf(envelope) };
  },
  salvage: salvageEnvelope,
  salvageTool,
  reply: replyToCodex,
  tell: jsonReply,
  canAsk: () => false,
  canBlockStop: true,
  canTypeIntoProcess: true,
  settings: {
    projectFiles: CODEX_SETTINGS,
    cloneFile: '.codex/hooks.json',
    cloneFolder: codexFolder,
    isSettings: isCodexSettings,
    unhooks: codexUnhooks,
    runs: codexRuns,
  },
  shell: {
    program: 'codex',
    turnsHooksOff: codexTurnsHooksOff,
    credentials: '.codex/auth.json',
  },
  variables: { home: 'CODEX_HOME', agentMarks: ['CODEX_THREAD_ID', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED'] },
  guide: { instructions: 'AGENTS.md', skill: '.agents/skills/gate/SKILL.md', found: 'AGENTS.md' },
  mcp: { callIdKey: 'callId', sandbox: { capability: SANDBOX_META, requireWritable: requireSandboxAllows } },
  patch: { name: 'a Codex patch', nameForAgent: 'an apply_patch patch', plan: planIfPatch },
  transcript: codexRollout,
  isScratch: isCodexScratch,
};
