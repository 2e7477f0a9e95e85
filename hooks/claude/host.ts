import { join } from 'node:path';
import { recordOf } from '../../gate/base/text/json.ts';
import { callOf, commonFields, type Envelope, folderOf, readEnvelope } from '../protocol/envelope.ts';
import { durationOf, ranCommand, stopDetails } from '../protocol/event-details.ts';
import type { EventDetails } from '../protocol/events.ts';
import type { Host } from '../protocol/host.ts';
import { jsonReply } from '../protocol/reply.ts';
import { salvageEnvelope } from '../protocol/salvage.ts';
import { asGuest } from './guests.ts';
import { promptsPerson } from './prompts.ts';
import { replyToClaude } from './reply.ts';
import {
  CLAUDE_SETTINGS,
  claudeFolder,
  claudeTurnsHooksOff,
  claudeUnhooks,
  isClaudeScratch,
  isClaudeSettings,
  OFF_IN_SHELL,
} from './settings.ts';
import { subagentFolder } from './subagents.ts';
import { dialectOf, intentOf, salvageTool } from './tools.ts';
import { claudeTranscript } from './transcript.ts';

const UNUSED_EVENTS =
  /^(UserPromptSubmit|Permission(Request|Denied)|PostToolBatch|Subagent(Start|Stop)|Interrupt|SessionEnd|CwdChanged|ConfigChange|Notification|(Pre|Post)Compact)$/;

function detailsOf(envelope: Envelope): EventDetails {
  const {
    hook_event_name: name,
    transcript_path: main = null,
    agent_id: agent,
    tool_response: response,
    background_tasks: tasks,
  } = envelope;
  const call = () => callOf(envelope, main && agent ? join(subagentFolder(main), `agent-${agent}.jsonl`) : main);
  const ranMs = durationOf(envelope);
  switch (name) {
    case 'PreToolUse':
      return { kind: 'before', call: call(), intent: () => intentOf(envelope) };
    case 'PreSkillShellCommand': {
      // Its id is the Skill call's with a suffix, and no event follows it.
      const step = call();
      return { kind: 'before', call: { ...step, partOf: step.id.split(':')[0] }, intent: () => intentOf(envelope) };
    }
    case 'PostToolUse': {
      const { backgroundTaskId, stdout, stderr, persistedOutputPath: path } = recordOf(response);
      const status = backgroundTaskId ? 'running' : 'succeeded';
      const output = [stdout, stderr].map((text) => (typeof text === 'string' ? text : '')).join('\n');
      const command = ranCommand(envelope, dialectOf(envelope.tool_name), status, output);
      const outputFile = typeof path === 'string' ? path : undefined;
      return { kind: 'after', call: call(), status, ranMs, command: command && { ...command, outputFile } };
    }
    case 'PostToolUseFailure': {
      const command = ranCommand(
        envelope,
        dialectOf(envelope.tool_name),
        'failed',
        (envelope as { error?: unknown }).error,
      );
      return { kind: 'after', call: call(), status: 'failed', ranMs, command };
    }
    case 'SessionStart':
      return { kind: 'start' };
    case 'Stop':
      return stopDetails(envelope, Array.isArray(tasks) && tasks.length > 0);
    default:
      return { kind: 'other', known: UNUSED_EVENTS.test(name) };
  }
}

const SKILL = '.claude/skills/gate/SKILL.md';

export const claude: Host<'claude'> = {
  name: 'claude',
  title: 'Claude Code',
  beforeEvent: 'PreToolUse',
  read(event) {
    const envelope = readEnvelope(event);
    // `cwd` follows the model's `cd`, into a worktree too, while the project folder stays where the session began.
    return {
      ...commonFields('claude', envelope, [folderOf(envelope), process.env.CLAUDE_PROJECT_DIR]),
      ...detailsOf(envelope),
    };
  },
  guest: (event) => asGuest(claude, event),
  salvage: salvageEnvelope,
  salvageTool,
  reply: replyToClaude,
  tell: jsonReply,
  canAsk: promptsPerson,
  canBlockStop: true,
  canTypeIntoProcess: false,
  settings: {
    projectFiles: CLAUDE_SETTINGS,
    cloneFile: '.claude/settings.local.json',
    cloneFolder: claudeFolder,
    isSettings: isClaudeSettings,
    unhooks: claudeUnhooks,
  },
  shell: {
    program: 'claude',
    packageName: 'claude-code',
    turnsHooksOff: claudeTurnsHooksOff,
    credentials: '.claude/.credentials.json',
  },
  variables: {
    home: 'CLAUDE_CONFIG_DIR',
    projectRoot: 'CLAUDE_PROJECT_DIR',
    agentMarks: ['CLAUDECODE'],
    turnOff: OFF_IN_SHELL,
  },
  guide: { instructions: 'CLAUDE.md', skill: SKILL, found: SKILL },
  mcp: { callIdKey: 'claudecode/toolUseId' },
  transcript: claudeTranscript,
  isScratch: isClaudeScratch,
  looksScratch: (absolute) => /\/\.claude\/(plans|projects)\//.test(absolute),
};
