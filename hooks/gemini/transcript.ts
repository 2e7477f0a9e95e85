import { dirname, join } from 'node:path';
import { listFolder, readBytes } from '../../gate/base/state/disk.ts';
import { sha256 } from '../../gate/base/state/hash.ts';
import { recordOf } from '../../gate/base/text/json.ts';
import type { CallResult, TranscriptEvent, TranscriptFormat, Work } from '../../gate/record/model/transcript.ts';
import { settingsOf } from '../protocol/hook-table.ts';
import {
  callEvents,
  editWork,
  type Fields,
  labelOf,
  pathOf,
  recordsOf,
  stringOf,
  textOf,
  timeOf,
} from '../protocol/transcript-text.ts';
import { callFingerprint } from '../protocol/unnumbered-call.ts';
import { geminiHome } from './settings.ts';
import { ruleNameOf, SHELL_TOOL, shellResult, WRITE_TOOLS } from './tools.ts';

const REFUSED = /^(Tool execution (blocked|(for .* )?denied)|\[Operation Cancelled\] Reason: User denied)/;

/** The host and other hooks put text of their own, in tags, ahead of what the person typed. */
export const typedPart = (prompt: string): string =>
  prompt.replace(/<(hook|session)_context>.*?<\/\1_context>/gs, '').trim();

/** A transcript has only a hash of its folder, and the host lists the folders. */
function folderOf(hash: unknown): string {
  const { projects } = settingsOf(readBytes(join(geminiHome(), 'projects.json'))) ?? {};
  return pathOf(Object.keys(recordOf(projects)).find((folder) => sha256(folder) === hash)) ?? '/';
}

function workOf(tool: string, input: Fields): Work | null {
  if (tool === SHELL_TOOL)
    return typeof input.command === 'string' ? { type: 'command', command: input.command } : null;
  if (tool === 'write_file') return editWork(input.file_path, undefined, input.content);
  if (tool === 'replace') return editWork(input.file_path, input.old_string ?? '', input.new_string);
  return ruleNameOf(tool) === tool ? { type: 'other' } : { type: 'tool', name: ruleNameOf(tool), input };
}

/** A write's result names the file that it wrote. In plan mode, a relative path leads out of the project. */
function writtenBy({ name, args, resultDisplay }: Fields): Work | undefined {
  const { filePath } = recordOf(resultDisplay);
  const isWrite = WRITE_TOOLS.includes(labelOf(name)) && typeof filePath === 'string';
  return (isWrite && workOf(labelOf(name), { ...recordOf(args), file_path: filePath })) || undefined;
}

function resultOf(call: Fields): CallResult | undefined {
  const { name, status, result } = call;
  const { output, error } = recordOf(recordOf(recordsOf(result)[0]?.functionResponse).response);
  const text = stringOf(error ?? output) ?? '';
  if (status === 'success')
    return name === SHELL_TOOL ? shellResult(text) : { status: 'succeeded', output: text, work: writtenBy(call) };
  if (status !== 'error' && status !== 'cancelled') return undefined;
  const ranAt = status === 'error' ? 'failed' : 'interrupted';
  return { status: REFUSED.test(text) ? 'denied' : ranAt, output: text };
}

/** The host writes a message again whenever one of its calls moves on. `at` is the message's time, which stays. */
function toolEvents(call: Fields, at: number | undefined): TranscriptEvent[] {
  const [id, tool, input, result] = [labelOf(call.id), labelOf(call.name), recordOf(call.args), resultOf(call)];
  const made = {
    id,
    at,
    cwd: tool === SHELL_TOOL ? pathOf(input.dir_path) : undefined,
    fingerprint: callFingerprint(tool, input),
  };
  return [
    ...callEvents(tool, workOf(tool, input), made),
    ...(result ? [{ type: 'result' as const, id, ...result, at: timeOf(call.timestamp) }] : []),
  ];
}

const chatsIn = (folder: string): string[] =>
  listFolder(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name));

const foldersIn = (folder: string, start = ''): string[] =>
  listFolder(folder)
    .filter((name) => name.startsWith(start) && !/\.jsonl?$/.test(name))
    .map((name) => join(folder, name));

export const geminiTranscript: TranscriptFormat = {
  host: 'gemini',
  read(line) {
    const { sessionId, projectHash, type, id, content, toolCalls, timestamp } = line;
    if (typeof sessionId === 'string' && projectHash !== undefined)
      return [{ type: 'session', id: sessionId, cwd: folderOf(projectHash), subagent: line.kind === 'subagent' }];
    if (Object.keys(line).some((key) => key.startsWith('$'))) return [];
    if (typeof id !== 'string' || content === undefined) return null;
    if (type === 'user') {
      const text = typedPart(textOf(content));
      return text
        ? [
            { type: 'turn', id },
            { type: 'prompt', text },
          ]
        : [];
    }
    if (type !== 'gemini') return /^(info|error|warning)$/.test(labelOf(type)) ? [] : null;
    const calls = recordsOf(toolCalls);
    if (calls.length > 0) return calls.flatMap((call) => toolEvents(call, timeOf(timestamp)));
    return textOf(content) ? [{ type: 'message', text: textOf(content) }] : [];
  },
  skim: (line) => ({ inert: line.toString('latin1', 0, 3) === '{"$' }),
  subagents(transcript) {
    // They are in a folder that is named after the session, and the transcript's name ends with the start of that.
    const start = /-(\w{8})\.jsonl$/.exec(transcript)?.[1];
    return start ? foldersIn(dirname(transcript), start).flatMap(chatsIn) : [];
  },
  stored: () => foldersIn(join(geminiHome(), 'tmp')).flatMap((project) => chatsIn(join(project, 'chats'))),
};
