import { isRecord, recordOf } from '../../gate/base/text/json.ts';
import type { TranscriptEvent, TranscriptFormat, Work } from '../../gate/record/model/transcript.ts';
import { patchWork } from '../edits/loose-patch.ts';
import { callEvents, editWork, type Fields, labelOf, pathOf, stringOf } from '../protocol/transcript-text.ts';
import { openCodeDatabase } from './database.ts';
import { resultOf, ruleNameOf, SHELL_TOOL } from './tools.ts';

function workOf(tool: string, input: Fields): Work | null {
  if (tool === SHELL_TOOL)
    return typeof input.command === 'string' ? { type: 'command', command: input.command } : null;
  if (tool === 'write') return editWork(input.filePath, undefined, input.content);
  if (tool === 'edit') return editWork(input.filePath, input.oldString ?? '', input.newString);
  if (tool === 'apply_patch') return typeof input.patchText === 'string' ? patchWork(input.patchText) : null;
  return ruleNameOf(tool) === tool ? { type: 'other' } : { type: 'tool', name: ruleNameOf(tool), input };
}

function toolEvents(part: Fields, relayed: boolean): TranscriptEvent[] {
  const [id, tool, state] = [labelOf(part.callID), labelOf(part.tool), recordOf(part.state)];
  const [input, { start, end }] = [recordOf(state.input), recordOf(state.time)];
  const call = {
    id,
    relayed,
    at: Number(start) || undefined,
    cwd: tool === SHELL_TOOL ? pathOf(input.workdir) : undefined,
  };
  return [
    ...callEvents(tool, workOf(tool, input), call),
    { type: 'result', id, ...resultOf(state), at: Number(end) || undefined },
  ];
}

function partEvents({ role, message, relayed }: Fields, part: Fields): TranscriptEvent[] {
  if (part.type === 'tool') return toolEvents(part, Boolean(relayed));
  const text = stringOf(part.text);
  if (!text || relayed || part.synthetic) return [];
  return role === 'user'
    ? [
        { type: 'turn', id: labelOf(message) },
        { type: 'prompt', text },
      ]
    : [{ type: 'message', text }];
}

export const openCodeTranscript: TranscriptFormat = {
  host: 'opencode',
  read(line) {
    const { session: id, directory, part } = line;
    if (typeof id !== 'string' || !isRecord(part)) return null;
    return [{ type: 'session', id, cwd: pathOf(directory) ?? '/' }, ...partEvents(line, part)];
  },
  skim: () => ({}),
  subagents: () => [],
  stored: () => [],
  database: openCodeDatabase,
};
