import { resolve } from 'node:path';
import { recordOf } from '../../gate/base/text/json.ts';
import type { CallResult } from '../../gate/record/model/transcript.ts';
import { loosePatch, pathsInPatch } from '../edits/loose-patch.ts';
import { type TextRule, textWrite } from '../edits/text-write.ts';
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

/** A model that has no free-form tools gives the patch in a field. */
const patchText = (input: unknown): string | undefined =>
  stringOf(input) ?? stringAt(input, 'input') ?? stringAt(input, 'patch');

// A hook gets one name for several tools, so the input must tell them apart. The host ignores any field that a tool does not take.

/** The patch of a call that is one. */
export const patchIn = (input: unknown): string | undefined =>
  stringAt(input, 'path') === undefined ? patchText(input) : undefined;

export const isWrite = (tool: string, input: unknown): boolean =>
  WRITE_TOOLS.includes(tool) &&
  (stringAt(input, 'command') !== 'view' ||
    Object.keys(recordOf(input)).some((key) => /^(file_text|(old|new)_str|input|patch)$/.test(key)));

export function fingerprintFor(tool: string, input: unknown): string {
  if (WRITE_TOOLS.includes(tool)) return callFingerprint('write', patchText(input) ?? input);
  return callFingerprint(SHELL_TOOLS.includes(tool) ? 'shell' : ruleNameOf(tool), input);
}

function ruleOf(envelope: Envelope): TextRule {
  const input = recordOf(envelope.tool_input);
  if (/^(Write|create)$/.test(toolOf(envelope)) || ('file_text' in input && !('old_str' in input)))
    return predictCreate(inputTexts(envelope, 'file_text').file_text);
  const [added, line] = [stringOf(input.new_str ?? input.insert_text) ?? '', input.insert_line];
  if (typeof line !== 'number') return predictEdit(stringOf(input.old_str) ?? '', added);
  return (text) => ({ roughly: (text ?? '').split('\n').toSpliced(line, 0, added).join('\n') });
}

function writeOf(envelope: Envelope): Intent {
  const { path: _, ...bound } = recordOf(envelope.tool_input);
  const spelled = resolve(folderOf(envelope), inputTexts(envelope, 'path').path);
  return textWrite(spelled, bound, ruleOf(envelope), () =>
    pathsInPatch(patchText(bound) ?? '').length > 0 ? 'it has both a path and a patch' : undefined,
  );
}

export function intentOf(envelope: Envelope): ToolIntent {
  const [tool, cwd] = [toolOf(envelope), folderOf(envelope)];
  const { mode } = recordOf(envelope.tool_input);
  if (SHELL_TOOLS.includes(tool))
    return {
      type: 'command',
      text: commandOf(envelope),
      cwd,
      background: mode === 'async',
      dialect: platformDialect(),
    };
  if (!isWrite(tool, envelope.tool_input)) return { ...otherTool(envelope, true), tool: ruleNameOf(tool) };
  const patch = patchIn(envelope.tool_input);
  return patch === undefined ? writeOf(envelope) : loosePatch(patch, cwd);
}

export function salvageTool(tool: string | undefined, input: unknown): SalvagedTool | undefined {
  if (!WRITE_TOOLS.includes(tool ?? '')) return undefined;
  const paths = [stringAt(input, 'path') || [], pathsInPatch(patchText(input) ?? '')].flat();
  return paths.length > 0 ? { paths } : undefined;
}

/** The host applies a patch file by file, and takes nothing back when one fails. */
export const canFailHalfway = (input: unknown): boolean => pathsInPatch(patchIn(input) ?? '').length > 1;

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
