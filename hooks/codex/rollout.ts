import { isRecord, recordOf, tryJson } from '../../gate/base/text/json.ts';
import type { TranscriptEvent, TranscriptFormat } from '../../gate/record/model/transcript.ts';
import { type Fields, labelOf, pathOf, stringOf, textOf, timeOf } from '../protocol/transcript-text.ts';
import { storedRollouts, subagentRollouts } from './rollout-files.ts';
import { commandEnd, outputResult, patchEnd } from './rollout-results.ts';
import { stepOf } from './rollout-work.ts';

const INERT_LINE = /^(turn_context|world_state|token_usage_record|compacted|inter_agent_communication\w*)$/;
const INERT_PAYLOAD =
  /^(reasoning|agent_reasoning\w*|token_count|ghost_snapshot|additional_tools|(web_search|tool_search|image_generation|view_image|thread|collab|undo|guardian|dynamic_tool_call)_\w+|\w+_review_mode|\w*compact\w*|turn_(aborted|diff)|item_started|\w+_begin|mcp_tool_call_end|plan_update|(stream_)?error|warning)$/;
const INERT_ITEM =
  /^(AgentMessage|Reasoning|Plan|WebSearch|Image\w+|ContextCompaction|CollabAgentToolCall|DynamicToolCall|HookPrompt|\w+ReviewMode|Sleep)$/;

function itemEvents(item: Fields, at: number | undefined): TranscriptEvent[] {
  const id = labelOf(item.id);
  switch (item.type) {
    case 'CommandExecution':
      return commandEnd(id, item, at);
    case 'FileChange':
      return patchEnd(id, item, at);
    case 'McpToolCall': {
      const work = {
        type: 'tool' as const,
        name: `mcp__${labelOf(item.server)}__${labelOf(item.tool)}`,
        input: item.arguments,
      };
      return [{ type: 'result', id, status: item.status === 'failed' ? 'failed' : 'succeeded', output: '', at, work }];
    }
    case 'SubAgentActivity':
      return [{ type: 'subagent', id: labelOf(item.agent_thread_id) }];
    case 'UserMessage':
      return [{ type: 'prompt', text: textOf(item.content) }];
    default:
      return INERT_ITEM.test(labelOf(item.type)) ? [] : [{ type: 'unknown', what: `item ${labelOf(item.type)}` }];
  }
}

function callEvents(payload: Fields, line: Fields): TranscriptEvent[] {
  const { call_id, namespace, arguments: json } = payload;
  const tool = stringOf(payload.name) ?? 'local_shell';
  const name = stringOf(namespace)?.startsWith('mcp__') ? `${labelOf(namespace).replace(/__$/, '')}__${tool}` : tool;
  const step = stepOf(name, payload.input ?? payload.action ?? (typeof json === 'string' ? tryJson(json) : json));
  const ordinal = typeof line.ordinal === 'number' ? line.ordinal : undefined;
  const call = { type: 'call' as const, id: labelOf(call_id), at: timeOf(line.timestamp), ordinal };
  if (step) return [Object.assign(call, step)];
  return [
    { ...call, work: { type: 'other' } },
    { type: 'unknown', what: `input of ${name}` },
  ];
}

function payloadEvents(payload: Fields, line: Fields): TranscriptEvent[] {
  const id = labelOf(payload.call_id);
  const at = timeOf(line.timestamp);
  switch (payload.type) {
    case 'task_started':
      return typeof payload.turn_id === 'string' ? [{ type: 'turn', id: payload.turn_id }] : [];
    case 'user_message':
      return [{ type: 'prompt', text: textOf(payload.message) }];
    case 'message':
      return payload.role === 'assistant' ? [{ type: 'message', text: textOf(payload.content) }] : [];
    case 'agent_message':
    case 'task_complete':
      return [];
    case 'item_completed':
      return itemEvents(recordOf(payload.item), at);
    case 'exec_command_end':
      return commandEnd(id, payload, at);
    case 'patch_apply_end':
      return patchEnd(id, payload, at);
    case 'collab_agent_spawn_end':
      return typeof payload.new_thread_id === 'string' ? [{ type: 'subagent', id: payload.new_thread_id }] : [];
    case 'function_call':
    case 'custom_tool_call':
    case 'local_shell_call':
      return callEvents(payload, line);
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const text = textOf(payload.output);
      const agent = /^\{"agent_id":\s*"([\w-]+)"/.exec(text)?.[1];
      const result: TranscriptEvent = { type: 'result', id, at, ...outputResult(text) };
      return agent ? [result, { type: 'subagent', id: agent }] : [result];
    }
    default:
      return INERT_PAYLOAD.test(labelOf(payload.type))
        ? []
        : [{ type: 'unknown', what: `${labelOf(line.type)}/${labelOf(payload.type)}` }];
  }
}

function sessionEvents({ id, cwd, source, subagent_history_start_ordinal: start }: Fields): TranscriptEvent[] {
  const folder = pathOf(cwd);
  if (typeof id !== 'string' || !folder) return [{ type: 'unknown', what: 'session_meta' }];
  return [
    {
      type: 'session',
      id,
      cwd: folder,
      inherited: Number(labelOf(start ?? 0)),
      subagent: 'subagent' in recordOf(source),
    },
  ];
}

export const codexRollout: TranscriptFormat = {
  host: 'codex',
  read(line) {
    const { type, payload } = line;
    if (!isRecord(payload)) return null;
    if (type === 'session_meta') return sessionEvents(payload);
    if (type === 'response_item' || type === 'event_msg') return payloadEvents(payload, line);
    return INERT_LINE.test(labelOf(type)) ? [] : null;
  },
  skim(line) {
    const start = line.toString('latin1', 0, 400);
    const inert = /^[^[]*?"type":"(reasoning|token_count|turn_context|world_state|compacted)"/.test(start);
    const resultOf = /"type":"(?:function_call_output|exec_command_end)",[^{]*?"call_id":"([\w-]+)"/.exec(start)?.[1];
    // A record can have been appended to a half-written one.
    const whole = (inert || resultOf) && !line.includes('payload":', start.indexOf('payload":') + 1);
    return whole ? { inert, resultOf, bare: !line.includes('agent_id') } : {};
  },
  subagents: subagentRollouts,
  stored: storedRollouts,
};
