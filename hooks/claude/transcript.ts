import { dirname, join } from 'node:path';
import { listFolder } from '../../gate/base/state/disk.ts';
import { isRecord, recordOf, tryJson } from '../../gate/base/text/json.ts';
import type { TranscriptEvent, TranscriptFormat } from '../../gate/record/model/transcript.ts';
import { callEvents, type Fields, labelOf, recordsOf, stringOf, textOf, timeOf } from '../protocol/transcript-text.ts';
import { claudeHome } from './settings.ts';
import { skim } from './skim.ts';
import { subagentFolder } from './subagents.ts';
import { notified, resultEvents } from './transcript-results.ts';
import { pathIn, workOf } from './transcript-work.ts';

/** Line types that hold no call. Some repeat messages and inputs, and reading those would count them twice. */
const INERT =
  /^(system|summary|call-started|declined-call|tools-used|last-prompt|cost-state|atis-latch|api-request(-\w+)?|(file-history|attribution)-(snapshot|delta)|relocated|bridge-session|(permission-)?mode|(custom|ai)-title|agent-(name|color|setting)|tag|pr-link|worktree-state)$/;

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
  return callEvents(labelOf(name), work, {
    id,
    cwd: pathIn(line, line.cwd),
    at: timeOf(line.timestamp),
    reads: /^(Read|Grep|Glob|LS|TodoWrite|WebSearch)$/.test(labelOf(name)),
  });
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
