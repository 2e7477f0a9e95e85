import { dirname, join } from 'node:path';
import { startOf } from '../../gate/replay/tail.ts';
import type { CallResult, TranscriptEvent, TranscriptFormat } from '../../gate/replay/transcript.ts';
import { listFolder } from '../../gate/state/disk.ts';
import { isRecord, tryJson } from '../../gate/text/json.ts';
import { labelOf, pathOf, recordOf, stringOf, textOf, timeOf } from '../transcript-text.ts';
import { changedFiles, commandWork, stepOf } from './rollout-work.ts';
import { codexHome } from './settings.ts';

type Fields = Record<string, unknown>;

const INERT_LINE = /^(turn_context|world_state|token_usage_record|compacted|inter_agent_communication\w*)$/;
const INERT_PAYLOAD =
  /^(reasoning|agent_reasoning\w*|token_count|ghost_snapshot|additional_tools|(web_search|tool_search|image_generation|view_image|thread|collab|undo|guardian|dynamic_tool_call)_\w+|\w+_review_mode|\w*compact\w*|turn_(aborted|diff)|item_started|\w+_begin|mcp_tool_call_end|plan_update|(stream_)?error|warning)$/;
const INERT_ITEM =
  /^(AgentMessage|Reasoning|Plan|WebSearch|Image\w+|ContextCompaction|CollabAgentToolCall|DynamicToolCall|HookPrompt|\w+ReviewMode|Sleep)$/;

/** Null is a command that never ran. Above 128, or below 0, it was killed or lost. */
function statusOfCode(code: unknown): CallResult['status'] {
  if (typeof code !== 'number') return 'denied';
  return code === 0 ? 'succeeded' : code > 128 || code < 0 ? 'interrupted' : 'failed';
}

/** Hook denials, failed patches and most sandbox denials leave no item, only this text. Null if it shows no ending. */
function endingOf(raw: string): CallResult | null {
  const wrapped = recordOf(raw.startsWith('{') ? tryJson(raw) : undefined);
  const output = stringOf(wrapped.output) ?? raw;
  const head = output.slice(0, 300).split('\nOutput:\n')[0] ?? '';
  const stated = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(head)?.[1];
  const code = wrapped.exit_code ?? recordOf(wrapped.metadata).exit_code ?? stated;
  if (code !== undefined) return { status: statusOfCode(Number(labelOf(code))), output };
  const process = wrapped.session_id ?? /^Process running with session ID (\d+)/m.exec(head)?.[1];
  if (process !== undefined) return { status: 'running', output, process: labelOf(process) };
  if (/^(\w+ )?(call )?blocked by PreToolUse hook|^(\w+ failed.*Rejected|(patch|exec command) rejected)/i.test(head))
    return { status: 'denied', output };
  if (/^aborted|^Wall time.*\naborted/.test(head)) return { status: 'interrupted', output };
  return /^(\w+ (verification )?)?failed/.test(head) ? { status: 'failed', output } : null;
}

function outputResult(raw: string): CallResult {
  const [head, state] =
    /^Script (completed|failed|running|terminated).*\n(?:Wall time.*\n)?(?:Output:\n)?/.exec(raw) ?? [];
  if (head === undefined) return endingOf(raw) ?? { status: 'succeeded', output: raw };
  const output = raw.slice(head.length).trim();
  const thrown = state === 'failed' ? output.split('Script error:\n')[1] : undefined;
  const status = state === 'completed' ? 'succeeded' : state === 'running' ? 'running' : 'failed';
  return { status, output, inner: endingOf(thrown ?? output) ?? undefined };
}

function folderOf(cwd: unknown): string | undefined {
  const url = /^file:\/\/(?:\/(?=[a-z]:))?(.*)/is.exec(stringOf(cwd) ?? '')?.[1];
  try {
    return pathOf(url === undefined ? cwd : decodeURIComponent(url));
  } catch {
    return pathOf(url);
  }
}

function commandEnd(id: string, item: Fields, at: number | undefined): TranscriptEvent[] {
  // The person's own `!cmd` is not the agent's doing, and typing into a process does not start it again.
  if (item.source === 'user_shell' || item.source === 'unified_exec_interaction') return [];
  const work = commandWork(item.command);
  if (!work) return [{ type: 'unknown', what: 'command with no text' }];
  const status = item.status === 'declined' ? 'denied' : statusOfCode(item.exit_code);
  const output = stringOf(item.aggregated_output) ?? '';
  return [{ type: 'result', id, status, output, at, cwd: folderOf(item.cwd), work }];
}

function patchEnd(id: string, item: Fields, at: number | undefined): TranscriptEvent[] {
  const done = item.status === 'completed' || item.success === true;
  const status = done ? 'succeeded' : item.status === 'declined' ? 'denied' : 'failed';
  const output = textOf(item.stdout) + textOf(item.stderr);
  return [{ type: 'result', id, status, output, at, work: { type: 'files', files: changedFiles(item.changes) } }];
}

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

const entriesOf = (folder: string, pattern: RegExp): string[] =>
  listFolder(folder)
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));

const dayFolders = (root: string): string[] =>
  [1, 2, 3].reduce((folders) => folders.flatMap((folder) => entriesOf(folder, /^\d+$/)), [root]);

const rolloutsIn = (folders: string[]): string[] => folders.flatMap((folder) => entriesOf(folder, /\.jsonl$/));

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
  subagents(transcript, ids) {
    if (ids.length === 0) return [];
    // Rollouts are filed by day, and a subagent may start on a later day than its parent.
    const day = dirname(transcript);
    const filed = /\d{4}[\\/]\d\d[\\/]\d\d$/.test(day);
    const folders = filed ? dayFolders(join(day, '..', '..', '..')).filter((folder) => folder >= day) : [day];
    // Copies outside the host's home may have been renamed, and are known by their first line.
    const isOf = (path: string): boolean => {
      const start = filed ? '' : startOf(path, 1000).toString();
      return ids.some((id) => path.endsWith(`${id}.jsonl`) || start.includes(`"id":"${id}"`));
    };
    return rolloutsIn(folders).filter(isOf);
  },
  stored: () => rolloutsIn([...dayFolders(join(codexHome(), 'sessions')), join(codexHome(), 'archived_sessions')]),
};
