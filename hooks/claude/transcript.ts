import { dirname, isAbsolute, join } from 'node:path';
import type { CallResult, TranscriptEvent, TranscriptFormat, Work } from '../../gate/replay/transcript.ts';
import { listFolder } from '../../gate/state/disk.ts';
import { isRecord, tryJson } from '../../gate/text/json.ts';
import {
  diffCounts,
  labelOf,
  linesIn,
  pathOf,
  recordOf,
  recordsOf,
  stringOf,
  textOf,
  timeOf,
} from '../transcript-text.ts';
import { subagentFolder } from './host.ts';
import { claudeHome } from './settings.ts';
import { skim } from './skim.ts';
import { dialectOf, SHELL_TOOLS, WRITE_TOOLS } from './tools.ts';

type Fields = Record<string, unknown>;

/** Line types that hold no call. Some repeat messages and inputs, and reading those would count them twice. */
const INERT =
  /^(system|summary|call-started|tools-used|last-prompt|cost-state|atis-latch|api-request(-\w+)?|(file-history|attribution)-snapshot|(permission-)?mode|(custom|ai)-title|agent-(name|color|setting)|tag|pr-link|worktree-state)$/;

/** A transcript that was anonymised for sharing can have lost the start of its folder, and of every path with it. */
function pathIn(line: Fields, value: unknown): string | undefined {
  const path = pathOf(value);
  return path && !isAbsolute(path) && !isAbsolute(pathOf(line.cwd) ?? '/') ? `/${path}` : path;
}

/** An edit's two texts as the lines of a diff. Lines that both have are context. */
function markedLines({ old_string, new_string, content, new_source }: Fields): string[] {
  const [before, after] = [linesIn(old_string), linesIn(new_string ?? content ?? new_source)];
  const spare = new Map<string, number>();
  for (const line of before) spare.set(line, (spare.get(line) ?? 0) + 1);
  const added = after.filter((line) => !spare.get(line) || !spare.set(line, (spare.get(line) ?? 0) - 1));
  const removed = [...spare].flatMap(([line, left]) => Array<string>(left).fill(`-${line}`));
  return [...removed, ...added.map((line) => `+${line}`)];
}

/** Null for a call that should do something and does not say what. */
function workOf(line: Fields, name: string, input: Fields): Work | null {
  if (SHELL_TOOLS.includes(name))
    return typeof input.command === 'string'
      ? { type: 'command', command: input.command, dialect: dialectOf(name) }
      : null;
  if (name.startsWith('mcp__') || name === 'WebFetch') return { type: 'tool', name, input };
  if (!WRITE_TOOLS.includes(name)) return { type: 'other' };
  const path = pathIn(line, input.file_path ?? input.notebook_path);
  if (!path) return null;
  const lines = Array.isArray(input.edits) ? recordsOf(input.edits).flatMap(markedLines) : markedLines(input);
  const change = name === 'Write' || input.old_string === '' ? 'created' : 'modified';
  return { type: 'files', files: [{ path, change, ...diffCounts(lines), replaces: name === 'Write' || undefined }] };
}

/** What the host says that it wrote, which may not be what the call asked for. */
function writtenWork(line: Fields, { filePath, structuredPatch, type, content }: Fields): Work | undefined {
  const path = pathIn(line, filePath);
  if (!path || !Array.isArray(structuredPatch)) return undefined;
  if (type === 'create')
    return { type: 'files', files: [{ path, change: 'created', ...diffCounts(markedLines({ content })) }] };
  const lines = recordsOf(structuredPatch).flatMap((hunk) =>
    Array.isArray(hunk.lines) ? hunk.lines.map(labelOf) : [],
  );
  const replaces = type === 'update' || undefined;
  return { type: 'files', files: [{ path, change: 'modified', ...diffCounts(lines), replaces }] };
}

/** Versions that have no `toolDenialKind` say it in words. */
const REFUSED =
  /^(<tool_use_error>)?(Error: )?(PreToolUse:|Hook PreToolUse|\w+ operation blocked by hook|The user doesn't want to|Permission (to use|for this)|Claude requested permissions|This command requires approval|Sibling tool call errored|Cancelled: parallel|InputValidationError)/;
const BACKGROUND = /^Command (?:running in|[^\n]{0,80} moved to the) background (?:with |\()ID: (\w+)/;

function statusOf(line: Fields, block: Fields, output: string, process?: string): CallResult['status'] {
  // The text says that an interrupted call was rejected, although it had begun.
  if (line.toolCallEnded === 'stopped_during_run' || recordOf(line.toolUseResult).interrupted === true)
    return 'interrupted';
  if (!block.is_error) return process ? 'running' : 'succeeded';
  if (line.toolDenialKind || REFUSED.test(output)) return 'denied';
  return /^(Exit code \d+\n)?(\[Request interrupted|Interrupted by user|(Error: )?Command timed out)/.test(output)
    ? 'interrupted'
    : 'failed';
}

/** What BashOutput and TaskOutput say of a background command. */
function polled(result: Fields, output: string): TranscriptEvent[] {
  const { task_id, shellId, status, exitCode } = { ...result, ...recordOf(result.task) } as Fields;
  const process = stringOf(task_id ?? shellId);
  if (!process || typeof status !== 'string') return [];
  return [{ type: 'process', process, output, status: endedAs(status, exitCode) }];
}

function endedAs(status: string, code: unknown): CallResult['status'] {
  if (status === 'running' || status === 'pending') return 'running';
  if (status === 'completed') return Number(labelOf(code ?? 0)) === 0 ? 'succeeded' : 'failed';
  return status === 'failed' ? 'failed' : 'interrupted';
}

function resultEvents(line: Fields, block: Fields, id: string): TranscriptEvent[] {
  const output = textOf(block.content);
  const result = recordOf(line.toolUseResult);
  const process = stringOf(result.backgroundTaskId) ?? BACKGROUND.exec(output)?.[1];
  const status = statusOf(line, block, output, process);
  const outputFile = stringOf(result.persistedOutputPath);
  const agent = stringOf(result.agentId);
  return [
    ...polled(result, output),
    {
      type: 'result',
      id,
      status,
      output,
      at: timeOf(line.timestamp),
      work: writtenWork(line, result),
      process,
      outputFile,
    },
    ...(agent ? [{ type: 'subagent' as const, id: agent }] : []),
  ];
}

/** The end of a background command arrives later, as a notification. */
function notified(text: string, at: unknown): TranscriptEvent[] {
  if (!text.startsWith('<task-notification>')) return [];
  const tag = (name: string): string | undefined => new RegExp(`<${name}>([^<]+)<`).exec(text)?.[1];
  const [id, process, ended] = [tag('tool-use-id'), tag('task-id'), tag('status')];
  if (!ended) return [];
  const status = endedAs(ended, /exit code (\d+)\)?<\/summary>/.exec(text)?.[1]);
  const result = { status, output: '', at: timeOf(at), outputFile: tag('output-file') };
  return id ? [{ type: 'result', id, ...result }] : process ? [{ type: 'process', process, ...result }] : [];
}

function textEvents(line: Fields, text: string): TranscriptEvent[] {
  if (line.isSidechain === true) return notified(text, line.timestamp);
  if (line.type === 'assistant') return [{ type: 'message', text }];
  // The host also speaks as the user, in tags and brackets.
  const typed = !line.isMeta && !line.isCompactSummary && !/^\s*[<[]/.test(text);
  return typed ? [{ type: 'prompt', text }] : notified(text, line.timestamp);
}

function blockEvents(line: Fields, block: Fields): TranscriptEvent[] {
  const { type, id, name, tool_use_id } = block;
  if (type === 'text') return textEvents(line, stringOf(block.text) ?? '');
  if (type === 'tool_result' && typeof tool_use_id === 'string') return resultEvents(line, block, tool_use_id);
  if (type !== 'tool_use' || typeof id !== 'string') {
    const inert = /thinking$|^(image|document|server_tool_use|tool_reference|fallback)$|_tool_result$/.test(
      labelOf(type),
    );
    return inert ? [] : [{ type: 'unknown', what: `${labelOf(line.type)}/${labelOf(type)}` }];
  }
  const work = workOf(line, labelOf(name), recordOf(block.input));
  const at = timeOf(line.timestamp);
  const call: TranscriptEvent = {
    type: 'call',
    id,
    work: work ?? { type: 'other' },
    cwd: pathIn(line, line.cwd),
    at,
    reads: /^(Read|Grep|Glob|LS|TodoWrite|WebSearch)$/.test(labelOf(name)),
  };
  return work ? [call] : [call, { type: 'unknown', what: `input of ${labelOf(name)}` }];
}

function messageEvents(line: Fields): TranscriptEvent[] {
  const { content } = recordOf(line.message);
  if (typeof content === 'string') return textEvents(line, content);
  if (!Array.isArray(content)) return [{ type: 'unknown', what: `${labelOf(line.type)} with no content` }];
  const blocks = recordsOf(content);
  return blocks.length === 1 && blocks[0]
    ? blockEvents(line, blocks[0])
    : blocks.flatMap((block) => blockEvents(line, block));
}

function attachmentEvents({ type, prompt, stdout, toolUseID: id }: Fields, at: unknown): TranscriptEvent[] {
  if (type === 'queued_command') return notified(textOf(prompt), at);
  if (typeof id !== 'string' || typeof stdout !== 'string' || !stdout.includes('updatedInput')) return [];
  const { command } = recordOf(recordOf(recordOf(tryJson(stdout)).hookSpecificOutput).updatedInput);
  return typeof command === 'string' ? [{ type: 'rewritten', id, command }] : [];
}

/** Some versions copy a subagent's messages into the parent's transcript, which may be the only file at hand. */
function relayedEvents(line: Fields): TranscriptEvent[] {
  const { type, message } = recordOf(line.data);
  if (type !== 'agent_progress' || !isRecord(message)) return [];
  return messageEvents({ cwd: line.cwd, ...message, isSidechain: true }).map((event) =>
    event.type === 'call' ? { ...event, relayed: true } : event,
  );
}

const transcriptsIn = (folder: string, depth: number): string[] =>
  listFolder(folder)
    .sort()
    .flatMap((name) => {
      if (name.endsWith('.jsonl')) return [join(folder, name)];
      return depth > 0 && !name.endsWith('.json') ? transcriptsIn(join(folder, name), depth - 1) : [];
    });

const isAgentFile = (path: string): boolean => /[\\/]agent-[^\\/]+$/.test(path);

export const claudeTranscript: TranscriptFormat = {
  host: 'claude',
  read(line) {
    const { type, sessionId: id, promptId } = line;
    if (type === 'queue-operation') return notified(textOf(line.content), line.timestamp);
    if (type === 'attachment') return attachmentEvents(recordOf(line.attachment), line.timestamp);
    if (type === 'progress') return relayedEvents(line);
    if (type !== 'user' && type !== 'assistant') return INERT.test(labelOf(type)) ? [] : null;
    const cwd = pathIn(line, line.cwd);
    const events = messageEvents(line);
    if (typeof promptId === 'string') events.unshift({ type: 'turn', id: promptId });
    if (typeof id === 'string' && cwd) events.unshift({ type: 'session', id, cwd });
    return events;
  },
  skim,
  subagents(transcript, ids) {
    // Before there was a folder for them, they lay beside the session's own file.
    const beside = ids.filter((id) => /^[\w-]+$/.test(id)).map((id) => join(dirname(transcript), `agent-${id}.jsonl`));
    return [...transcriptsIn(subagentFolder(transcript), 2).filter(isAgentFile), ...beside];
  },
  stored: () => transcriptsIn(join(claudeHome(), 'projects'), 1).filter((path) => !isAgentFile(path)),
};
