import { isAbsolute, resolve } from 'node:path';
import { resolveAsKernel } from '../../gate/base/repo/paths.ts';
import { recordOf } from '../../gate/base/text/json.ts';
import type { CallResult } from '../../gate/record/model/transcript.ts';
import { loosePatch, pathsInPatch } from '../edits/loose-patch.ts';
import { textWrite } from '../edits/text-write.ts';
import { commandOf, type Envelope, folderOf, inputTexts, otherTool, toolOf } from '../protocol/envelope.ts';
import { platformDialect } from '../protocol/event-details.ts';
import type { Intent, ToolIntent } from '../protocol/events.ts';
import { type SalvagedTool, stringAt } from '../protocol/salvage.ts';
import { type Fields, stringOf } from '../protocol/transcript-text.ts';
import { predictEdit, predictWrite } from './predict.ts';

export const SHELL_TOOL = 'bash';

/** The host's own tools that have an underscore, as an MCP tool's name has after its server's. */
const OWN_TOOLS = /^(apply_patch|plan_(enter|exit)|(list|read)_mcp_resource\w*)$/;

/** A name in the form that the rules for tools take. */
export function ruleNameOf(tool: string): string {
  if (tool === 'webfetch') return 'WebFetch';
  return OWN_TOOLS.test(tool) ? tool : tool.replace(/^([^_]+)_/, 'mcp__$1__');
}

export const commandFolder = (envelope: Envelope): string =>
  resolve(folderOf(envelope), stringAt(envelope.tool_input, 'workdir') ?? '.');

function writeOf(envelope: Envelope): Intent {
  const { filePath } = inputTexts(envelope, 'filePath');
  // The host tidies a relative path as text, and leaves an absolute one to the system.
  const spelled = (isAbsolute(filePath) ? resolveAsKernel : resolve)(folderOf(envelope), filePath);
  if (envelope.tool_name === 'write') {
    const input = inputTexts(envelope, 'content');
    return textWrite(spelled, input, predictWrite(input.content));
  }
  const { oldString, newString } = inputTexts(envelope, 'oldString', 'newString');
  const all = recordOf(envelope.tool_input).replaceAll === true;
  return textWrite(spelled, [oldString, newString, all], predictEdit(oldString, newString, all));
}

export function intentOf(envelope: Envelope): ToolIntent {
  const tool = toolOf(envelope);
  if (tool === 'write' || tool === 'edit') return writeOf(envelope);
  if (tool === 'apply_patch') return loosePatch(inputTexts(envelope, 'patchText').patchText, folderOf(envelope));
  if (tool !== SHELL_TOOL) return { ...otherTool(envelope, true), tool: ruleNameOf(tool) };
  return {
    type: 'command',
    text: commandOf(envelope),
    cwd: commandFolder(envelope),
    background: false,
    dialect: platformDialect(),
  };
}

export function salvageTool(tool: string | undefined, input: unknown): SalvagedTool | undefined {
  const [path, patch] = [stringAt(input, 'filePath'), stringAt(input, 'patchText')];
  if (patch && tool === 'apply_patch') return { paths: pathsInPatch(patch) };
  return path && (tool === 'write' || tool === 'edit') ? { paths: [path] } : undefined;
}

/** How a call ended. An event and the database give that in the same fields. */
export function resultOf({ output, error, metadata }: Fields): CallResult {
  if (typeof error === 'string') {
    if (/^(gate\b|The user (rejected permission|has specified a rule))/.test(error))
      return { status: 'denied', output: error };
    return {
      status: /^Tool execution (aborted|was interrupted)/.test(error) ? 'interrupted' : 'failed',
      output: error,
    };
  }
  const { exit = 0 } = recordOf(metadata);
  return {
    status: exit === 0 ? 'succeeded' : exit === null ? 'interrupted' : 'failed',
    output: stringOf(output) ?? '',
  };
}
