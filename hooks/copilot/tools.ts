import { resolve } from 'node:path';
import { recordOf } from '../../gate/base/text/json.ts';
import type { CallResult } from '../../gate/record/model/transcript.ts';
import { loosePatch, pathsInPatch } from '../edits/loose-patch.ts';
import { textWrite } from '../edits/text-write.ts';
import { commandOf, type Envelope, folderOf, inputTexts, otherTool, toolOf } from '../protocol/envelope.ts';
import { platformDialect } from '../protocol/event-details.ts';
import type { Intent, ToolIntent } from '../protocol/events.ts';
import { type SalvagedTool, stringAt } from '../protocol/salvage.ts';
import { stringOf } from '../protocol/transcript-text.ts';
import { callFingerprint } from '../protocol/unnumbered-call.ts';
import { predictCreate, predictEdit } from './predict.ts';

// A hook gets a tool under one name, and the transcript has it under another.
export const SHELL_TOOLS = ['Bash', 'bash', 'powershell'];
export const WRITE_TOOLS = ['Write', 'Edit', 'create', 'edit', 'apply_patch', 'str_replace_editor'];

/** A name in the form that the rules for tools take. An MCP tool's is SERVER-TOOL, and either part can have a dash. */
export function ruleNameOf(tool: string): string {
  if (tool === 'web_fetch') return 'WebFetch';
  const [, server, name] = /^([^_]+)-([^-]*_.*)$/.exec(tool) ?? /^(.+?)-(.+)$/.exec(tool) ?? [];
  return server ? `mcp__${server}__${name}` : tool;
}

export function fingerprintFor(tool: string, input: unknown): string {
  const kind = SHELL_TOOLS.includes(tool) ? 'shell' : WRITE_TOOLS.includes(tool) ? 'write' : ruleNameOf(tool);
  return callFingerprint(kind, patchIn(input) ?? input);
}

/** A model that has no free-form tools gives the patch in a field. */
export const patchIn = (input: unknown): string | undefined =>
  stringOf(input) ?? stringAt(input, 'input') ?? stringAt(input, 'patch');

function writeOf(envelope: Envelope): Intent {
  const input = recordOf(envelope.tool_input);
  const { path: _, ...bound } = input;
  const spelled = resolve(folderOf(envelope), inputTexts(envelope, 'path').path);
  if ('file_text' in input)
    return textWrite(spelled, bound, predictCreate(inputTexts(envelope, 'file_text').file_text));
  const added = stringOf(input.new_str ?? input.insert_text) ?? '';
  if (typeof input.insert_line !== 'number')
    return textWrite(spelled, bound, predictEdit(stringOf(input.old_str) ?? '', added));
  const line = input.insert_line;
  return textWrite(spelled, bound, (text) => ({
    roughly: (text ?? '').split('\n').toSpliced(line, 0, added).join('\n'),
  }));
}

export function intentOf(envelope: Envelope): ToolIntent {
  const [tool, cwd] = [toolOf(envelope), folderOf(envelope)];
  const { mode, command } = recordOf(envelope.tool_input);
  if (SHELL_TOOLS.includes(tool))
    return {
      type: 'command',
      text: commandOf(envelope),
      cwd,
      background: mode === 'async',
      dialect: platformDialect(),
    };
  if (!WRITE_TOOLS.includes(tool) || command === 'view')
    return { ...otherTool(envelope, true), tool: ruleNameOf(tool) };
  const patch = patchIn(envelope.tool_input);
  return patch === undefined ? writeOf(envelope) : loosePatch(patch, cwd);
}

export function salvageTool(tool: string | undefined, input: unknown): SalvagedTool | undefined {
  if (!WRITE_TOOLS.includes(tool ?? '')) return undefined;
  const [path, patch] = [stringAt(input, 'path'), patchIn(input)];
  return path ? { paths: [path] } : patch ? { paths: pathsInPatch(patch) } : undefined;
}

/** How a command stands, from the line with which the host ends its output. Undefined if there is no such line. */
export function shellResult(text: string): (CallResult & { status: 'succeeded' | 'failed' | 'running' }) | undefined {
  const [mark, process, rest = ''] = /<[^<>\n]*shellId: ([^\s>]+)([^<>\n]*)>\s*$/.exec(text.slice(-1000)) ?? [];
  if (mark === undefined) return undefined;
  const code = /exit code (-?\d+)/.exec(rest)?.[1];
  return {
    status: code === undefined ? 'running' : code === '0' ? 'succeeded' : 'failed',
    output: text.slice(0, -mark.length),
    process,
    outputFile: /^Output too large[^\n]*Saved to: ([^\n]+)/.exec(text)?.[1],
  };
}
