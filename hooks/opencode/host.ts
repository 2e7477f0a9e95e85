import { isOn } from '../../gate/base/repo/startup-files.ts';
import { recordOf } from '../../gate/base/text/json.ts';
import { callOf, commonFields, type Envelope, folderOf, readEnvelope } from '../protocol/envelope.ts';
import { durationOf, platformDialect, ranCommand, stopDetails } from '../protocol/event-details.ts';
import type { EventDetails } from '../protocol/events.ts';
import type { Host } from '../protocol/host.ts';
import { denialOf, jsonReply } from '../protocol/reply.ts';
import { salvageEnvelope, stringAt } from '../protocol/salvage.ts';
import { transcriptOf } from './database.ts';
import {
  isOpenCodeScratch,
  isPlugin,
  NO_PROJECT_FILES,
  OFF_VARIABLES,
  openCodeTurnsHooksOff,
  PLUGIN_FILE,
  pluginSettings,
  pluginUnhooks,
} from './settings.ts';
import { commandFolder, intentOf, resultOf, SHELL_TOOL, salvageTool } from './tools.ts';
import { openCodeTranscript } from './transcript.ts';

// OpenCode has no command hooks. These events come from gate's plugin, install/opencode/plugin-code.ts.

function detailsOf(envelope: Envelope): EventDetails {
  const call = () => ({ ...callOf(envelope, null), batched: true });
  switch (envelope.hook_event_name) {
    case 'PreToolUse':
      return { kind: 'before', call: call(), intent: () => intentOf(envelope) };
    case 'PostToolUse': {
      const { status, output } = resultOf(recordOf(envelope.tool_response));
      const ran = envelope.tool_name === SHELL_TOOL && status !== 'denied';
      const command = ran ? ranCommand(envelope, platformDialect(), status, output) : undefined;
      return {
        kind: 'after',
        call: call(),
        status: status === 'interrupted' ? 'failed' : status,
        // The host checks a whole patch first, but takes nothing back if a file then cannot be written.
        partial: envelope.tool_name === 'apply_patch' && status === 'failed' && !output.includes('verification failed'),
        ranMs: durationOf(envelope),
        command: command && { ...command, cwd: commandFolder(envelope) },
      };
    }
    case 'SessionStart':
      return { kind: 'start' };
    case 'UserPromptSubmit':
      return { kind: 'prompt', text: stringAt(envelope, 'prompt') ?? '' };
    case 'Stop':
      return stopDetails(envelope, false);
    default:
      return { kind: 'other', known: false };
  }
}

export const opencode: Host<'opencode'> = {
  name: 'opencode',
  title: 'OpenCode',
  beforeEvent: 'PreToolUse',
  read(event) {
    const envelope = readEnvelope(event);
    const { caller, ...fields } = commonFields('opencode', envelope, [folderOf(envelope)]);
    return { ...fields, caller: { ...caller, transcript: transcriptOf(caller.session) }, ...detailsOf(envelope) };
  },
  salvage: salvageEnvelope,
  salvageTool,
  reply: (answer, event) => jsonReply(event, { warnings: answer.warnings, permission: denialOf(answer) }),
  tell: jsonReply,
  canAsk: () => false,
  canBlockStop: false,
  canTypeIntoProcess: false,
  turnsByPrompt: true,
  notesWait: true,
  settings: {
    projectFiles: [PLUGIN_FILE],
    cloneFile: PLUGIN_FILE,
    cloneFolder: ({ root }) => root,
    read: pluginSettings,
    isSettings: isPlugin,
    unhooks: pluginUnhooks,
    runs: () => !isOn(process.env[NO_PROJECT_FILES]),
  },
  shell: {
    program: 'opencode',
    packageName: 'opencode-ai',
    turnsHooksOff: openCodeTurnsHooksOff,
    credentials: '.local/share/opencode/auth.json',
  },
  variables: { home: 'OPENCODE_CONFIG_DIR', agentMarks: ['OPENCODE'], turnOff: OFF_VARIABLES },
  guide: { instructions: 'AGENTS.md', found: 'AGENTS.md' },
  transcript: openCodeTranscript,
  isScratch: isOpenCodeScratch,
};
