import { recordOf } from '../../gate/base/text/json.ts';
import { commonFields, type Envelope, folderOf, readEnvelope, toolOf } from '../protocol/envelope.ts';
import { platformDialect, ranCommand, stopDetails } from '../protocol/event-details.ts';
import type { EventDetails, HookEvent } from '../protocol/events.ts';
import type { Host } from '../protocol/host.ts';
import { salvageEnvelope, stringAt } from '../protocol/salvage.ts';
import { timeOf } from '../protocol/transcript-text.ts';
import { unnumberedCall } from '../protocol/unnumbered-call.ts';
import { replyToCopilot, tellCopilot } from './reply.ts';
import { awaitStop, sessionAbove, transcriptOf } from './session-files.ts';
import {
  copilotTurnsHooksOff,
  copilotUnhooks,
  HOOKS_FILE,
  isCopilotScratch,
  isCopilotSettings,
  isSessionFile,
  PROJECT_SETTINGS,
  userHooksFile,
} from './settings.ts';
import { canFailHalfway, fingerprintFor, intentOf, SHELL_TOOLS, salvageTool, shellResult } from './tools.ts';
import { copilotTranscript } from './transcript.ts';

const UNUSED_EVENTS = /^(PermissionRequest|Subagent(Start|Stop)|SessionEnd|ErrorOccurred|Notification|PreCompact)$/;
const IGNORED: EventDetails = { kind: 'other', known: true };

function detailsOf(envelope: Envelope, transcript: string): EventDetails {
  const { hook_event_name: name, agent_id: agent = null } = envelope;
  const { tool_result: result, error, prompt, timestamp } = recordOf(envelope);
  const call = (kind: 'before' | 'after') =>
    unnumberedCall(kind, fingerprintFor(toolOf(envelope), envelope.tool_input), { agent, transcript });
  switch (name) {
    case 'PreToolUse':
      return { kind: 'before', call: call('before'), intent: () => intentOf(envelope) };
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      const isShell = SHELL_TOOLS.includes(toolOf(envelope));
      const text = stringAt(result, 'text_result_for_llm') ?? '';
      const shell = isShell ? shellResult(text) : undefined;
      const status = name === 'PostToolUse' ? (shell?.status ?? 'succeeded') : 'failed';
      const known = shell || status === 'failed' ? status : 'unknown';
      const command = isShell
        ? ranCommand(envelope, platformDialect(), known, error ?? shell?.output ?? text)
        : undefined;
      return {
        kind: 'after',
        call: call('after'),
        status,
        partial: status === 'failed' && canFailHalfway(envelope.tool_input),
        command: command && { ...command, outputFile: shell?.outputFile },
      };
    }
    case 'SessionStart':
      return { kind: 'start' };
    case 'UserPromptSubmit':
      return agent ? IGNORED : { kind: 'prompt', text: typeof prompt === 'string' ? prompt : '' };
    case 'Stop': {
      const at = timeOf(timestamp);
      const awaitTranscript = at === undefined ? undefined : () => awaitStop(transcript, at);
      return agent ? IGNORED : { ...stopDetails(envelope, false), awaitTranscript };
    }
    default:
      return { kind: 'other', known: UNUSED_EVENTS.test(name) };
  }
}

function read(event: unknown): HookEvent {
  const envelope = readEnvelope(event);
  const fields = commonFields('copilot', envelope, [folderOf(envelope)]);
  const { transcript: named } = fields.caller;
  // An editor runs the same file of hooks, with tools and a transcript of its own.
  if (named && !named.endsWith('events.jsonl') && !process.env.COPILOT_CLI) return { ...fields, ...IGNORED };
  const parent = envelope.agent_id && stringAt(event, 'parent_agent_id');
  const session = parent ? sessionAbove(parent) : fields.caller.session;
  const transcript = named ?? transcriptOf(session);
  return { ...fields, caller: { ...fields.caller, session, transcript }, ...detailsOf(envelope, transcript) };
}

const GUEST_CAVEAT =
  "this session runs in Copilot CLI, which reaches gate only through another host's hooks. MCP tools are not checked, and turns are not told apart. Run `gate install --host copilot`.";

export const copilot: Host<'copilot'> = {
  name: 'copilot',
  title: 'Copilot CLI',
  asGuest: (event) =>
    process.env.COPILOT_CLI && stringAt(event, 'timestamp') && !stringAt(event, 'tool_use_id')
      ? { ...copilot, caveat: GUEST_CAVEAT }
      : undefined,
  beforeEvent: 'PreToolUse',
  read,
  salvage: salvageEnvelope,
  salvageTool,
  reply: replyToCopilot,
  tell: tellCopilot,
  canAsk: () => false,
  canBlockStop: true,
  canTypeIntoProcess: false,
  turnsByPrompt: true,
  settings: {
    projectFiles: [HOOKS_FILE, ...PROJECT_SETTINGS],
    cloneFile: HOOKS_FILE,
    cloneFolder: ({ root }) => root,
    // The person can trust a folder for one session, and no file then says that its hooks run.
    prevailingUserFile: userHooksFile,
    isSettings: isCopilotSettings,
    unhooks: copilotUnhooks,
    runs: (_project, _path, settings) => !settings?.disableAllHooks,
  },
  shell: {
    program: 'copilot',
    hasNamesake: true,
    turnsHooksOff: copilotTurnsHooksOff,
    credentials: '.copilot/config.json',
  },
  variables: {
    home: 'COPILOT_HOME',
    guestRoot: 'COPILOT_PROJECT_DIR',
    agentMarks: ['COPILOT_AGENT_SESSION_ID', 'COPILOT_CLI'],
  },
  guide: { instructions: 'AGENTS.md', found: 'AGENTS.md' },
  transcript: copilotTranscript,
  isScratch: isCopilotScratch,
  looksScratch: (absolute) => absolute.includes('/.copilot/') && isSessionFile(absolute),
};
