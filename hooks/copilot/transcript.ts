import { isRecord, recordOf } from '../../gate/base/text/json.ts';
import type { TranscriptEvent, TranscriptFormat, Work } from '../../gate/record/model/transcript.ts';
import { patchWork } from '../edits/loose-patch.ts';
import {
  callEvents,
  editWork,
  type Fields,
  labelOf,
  pathOf,
  recordsOf,
  stringOf,
  timeOf,
} from '../protocol/transcript-text.ts';
import { storedTranscripts } from './session-files.ts';
import { fingerprintFor, isWrite, patchIn, ruleNameOf, SHELL_TOOLS, shellResult } from './tools.ts';

/** The families of line in the host's own schema. Apart from those that are read, they hold no call. */
const KNOWN =
  /^(abort$|(agent|assistant|session\w*|auto_mode_switch|capabilities|commands?|elicitation|exit_plan_mode|external_tool|hook|human_response|mcp\w*|model|pending_messages|permission|sampling|sandbox|skill|subagent|system|tool\w*|ui|user\w*|workflow)\.)/;

function workOf(tool: string, given: unknown): Work | null {
  const input = recordOf(given);
  if (SHELL_TOOLS.includes(tool)) {
    const dialect = tool === 'powershell' ? 'powershell' : 'sh';
    return typeof input.command === 'string' ? { type: 'command', command: input.command, dialect } : null;
  }
  if (ruleNameOf(tool) !== tool) return { type: 'tool', name: ruleNameOf(tool), input };
  if (!isWrite(tool, given)) return { type: 'other' };
  const patch = patchIn(given);
  if (patch !== undefined) return patchWork(patch);
  return 'file_text' in input && tool !== 'edit'
    ? editWork(input.path, undefined, input.file_text)
    : editWork(input.path, input.old_str ?? '\n', input.new_str ?? input.insert_text);
}

function resultEvents(
  { toolCallId, success, result, error, fileEdits }: Fields,
  at: number | undefined,
): TranscriptEvent[] {
  const id = labelOf(toolCallId);
  if (success !== true) {
    const { code, message } = recordOf(error);
    // A patch that failed may have written its earlier files.
    const ran = recordsOf(fileEdits).length > 0 ? 'interrupted' : 'failed';
    const status = code === 'denied' || code === 'rejected' ? 'denied' : ran;
    return [{ type: 'result', id, status, output: stringOf(message) ?? '', at }];
  }
  // What hooks have added for the model follows the tool's own words.
  const [output = ''] = (stringOf(recordOf(result).content) ?? '').split(
    /\n\nTool "[^"\n]+" succeeded\. Additional guid/,
  );
  const shell = shellResult(output);
  const ended = { status: 'succeeded' as const, output, ...shell, at };
  // A later call reads the output of a command that was left running.
  const polled = shell?.process === undefined ? [] : [{ ...ended, type: 'process' as const, process: shell.process }];
  return [...polled, { type: 'result', id, ...ended }];
}

function notified({ type, shellId, exitCode }: Fields, at: number | undefined): TranscriptEvent[] {
  if (type !== 'shell_completed' || typeof exitCode !== 'number') return [];
  return [
    { type: 'process', process: labelOf(shellId), status: exitCode === 0 ? 'succeeded' : 'failed', output: '', at },
  ];
}

export const copilotTranscript: TranscriptFormat = {
  host: 'copilot',
  read({ type, data, timestamp, agentId }) {
    if (typeof type !== 'string' || !isRecord(data) || !KNOWN.test(type)) return null;
    const [at, text, relayed] = [timeOf(timestamp), stringOf(data.content), agentId !== undefined];
    switch (type) {
      case 'session.start':
        return [{ type: 'session', id: labelOf(data.sessionId), cwd: pathOf(recordOf(data.context).cwd) ?? '/' }];
      case 'user.message':
        if (relayed || !text || data.source) return [];
        return [
          { type: 'turn', id: labelOf(data.messageId ?? timestamp) },
          { type: 'prompt', text },
        ];
      case 'assistant.message':
        return text && !relayed ? [{ type: 'message', text }] : [];
      case 'tool.execution_start': {
        const [tool, input] = [labelOf(data.toolName), data.arguments];
        const call = { id: labelOf(data.toolCallId), at, relayed, fingerprint: fingerprintFor(tool, input) };
        // In autopilot the agent's last words are the input of this tool.
        const summary = tool === 'task_complete' && !relayed ? stringOf(recordOf(input).summary) : undefined;
        return [
          ...callEvents(tool, workOf(tool, input), call),
          ...(summary ? [{ type: 'message' as const, text: summary }] : []),
        ];
      }
      case 'tool.execution_complete':
        return resultEvents(data, at);
      case 'permission.requested':
        return [
          {
            type: 'question',
            id: labelOf(recordOf(data.permissionRequest).toolCallId),
            question: labelOf(data.requestId),
          },
        ];
      case 'permission.completed':
        return labelOf(recordOf(data.result).kind).startsWith('approved')
          ? [{ type: 'consent', question: labelOf(data.requestId), at }]
          : [];
      case 'abort':
        return relayed ? [] : [{ type: 'interrupt', at }];
      case 'system.notification':
        return notified(recordOf(data.kind), at);
      default:
        return [];
    }
  },
  skim: (line) => ({
    inert: /^\{"type":"(hook\.|permission\.|system\.message|session\.usage)/.test(line.toString('latin1', 0, 30)),
  }),
  subagents: () => [],
  stored: storedTranscripts,
  logsConsent: true,
};
