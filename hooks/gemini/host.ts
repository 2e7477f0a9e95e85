import { isAbsolute } from 'node:path';
import { recordOf } from '../../gate/base/text/json.ts';
import { type Answer, isHold } from '../../gate/flows/guard/answer.ts';
import { commonFields, type Envelope, folderOf, readEnvelope, toolOf } from '../protocol/envelope.ts';
import { platformDialect, ranCommand, stopDetails } from '../protocol/event-details.ts';
import type { EventDetails, HostCall, Reply } from '../protocol/events.ts';
import { commentedSettingsOf } from '../protocol/hook-table.ts';
import type { Host } from '../protocol/host.ts';
import { jsonReply } from '../protocol/reply.ts';
import { salvageEnvelope, stringAt } from '../protocol/salvage.ts';
import { textOf } from '../protocol/transcript-text.ts';
import { callFingerprint, unnumberedCall } from '../protocol/unnumbered-call.ts';
import {
  geminiTurnsHooksOff,
  geminiUnhooks,
  isGeminiScratch,
  isGeminiSettings,
  isOwnNote,
  SETTINGS_FILE,
  userSettingsFile,
} from './settings.ts';
import { commandFolder, intentOf, SHELL_TOOL, shellResult, WRITE_TOOLS } from './tools.ts';
import { geminiTranscript, typedPart } from './transcript.ts';

const UNUSED_EVENTS = /^((Before|After)Model|BeforeToolSelection|SessionEnd|Notification|PreCompress)$/;

function afterTool(envelope: Envelope, call: HostCall): EventDetails {
  const { llmContent, returnDisplay, error } = recordOf(envelope.tool_response);
  if (envelope.tool_name === SHELL_TOOL) {
    const { status: ended, output } = shellResult(textOf(llmContent));
    const status = ended === 'running' || (ended === 'succeeded' && !error) ? ended : 'failed';
    const command = ranCommand(envelope, platformDialect(), ended === 'interrupted' ? ended : status, output);
    return { kind: 'after', call, status, command: command && { ...command, cwd: commandFolder(envelope) } };
  }
  // In plan mode a relative path leads to the folder of plans, and the project's file of that name is left alone.
  const isPlan =
    !isAbsolute(stringAt(envelope.tool_input, 'file_path') ?? '/') &&
    isGeminiScratch(stringAt(returnDisplay, 'filePath') ?? '/');
  return { kind: 'after', call, status: isPlan ? 'denied' : error ? 'failed' : 'succeeded' };
}

function detailsOf(envelope: Envelope): EventDetails {
  const { hook_event_name: name, transcript_path: transcript = null } = envelope;
  const call = (kind: 'before' | 'after') =>
    unnumberedCall(kind, callFingerprint(toolOf(envelope), envelope.tool_input), { agent: null, transcript });
  switch (name) {
    case 'BeforeTool':
      return { kind: 'before', call: call('before'), intent: () => intentOf(envelope) };
    case 'AfterTool':
      return afterTool(envelope, call('after'));
    case 'SessionStart':
      return { kind: 'start' };
    case 'BeforeAgent':
      return { kind: 'prompt', text: typedPart(stringAt(envelope, 'prompt') ?? '') };
    case 'AfterAgent':
      // Its `prompt_response` is all that the agent has said in the turn. The transcript has the last words apart.
      return {
        ...stopDetails(envelope, false),
        message: transcript ? null : (stringAt(envelope, 'prompt_response') ?? null),
      };
    default:
      return { kind: 'other', known: UNUSED_EVENTS.test(name) };
  }
}

/** `ask` would hang a run that has no screen, so every hold is a denial. */
const replyToGemini = (answer: Answer, event: string): Reply =>
  jsonReply(event, { warnings: answer.warnings, block: isHold(answer) ? answer.reason : null });

export const gemini: Host<'gemini'> = {
  name: 'gemini',
  title: 'Gemini CLI',
  recognises: (event) => /^(Before|After)(Tool|Agent)$/.test(stringAt(event, 'hook_event_name') ?? ''),
  beforeEvent: 'BeforeTool',
  read(event) {
    const envelope = readEnvelope(event);
    return { ...commonFields('gemini', envelope, [folderOf(envelope)]), ...detailsOf(envelope) };
  },
  salvage: salvageEnvelope,
  salvageTool(tool, input) {
    const path = WRITE_TOOLS.includes(tool ?? '') ? stringAt(input, 'file_path') : undefined;
    return path === undefined ? undefined : { paths: [path] };
  },
  reply: replyToGemini,
  tell: jsonReply,
  canAsk: () => false,
  canBlockStop: true,
  canTypeIntoProcess: false,
  turnsByPrompt: true,
  notesWait: true,
  settings: {
    projectFiles: [SETTINGS_FILE],
    cloneFile: SETTINGS_FILE,
    cloneFolder: (_project, started) => started,
    // With `--skip-trust` the host runs the user's hooks and not the folder's, and nothing shows that.
    prevailingUserFile: userSettingsFile,
    read: commentedSettingsOf,
    isSettings: isGeminiSettings,
    unhooks: geminiUnhooks,
  },
  shell: {
    program: 'gemini',
    packageName: 'gemini-cli',
    turnsHooksOff: geminiTurnsHooksOff,
    credentials: '.gemini/oauth_creds.json',
  },
  variables: { home: 'GEMINI_CLI_HOME', agentMarks: ['GEMINI_CLI'] },
  guide: { instructions: 'GEMINI.md', found: 'GEMINI.md' },
  transcript: geminiTranscript,
  isScratch: isGeminiScratch,
  looksScratch: (absolute) => absolute.includes('/.gemini/tmp/') && isOwnNote(absolute),
};
