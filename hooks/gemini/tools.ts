import { resolve } from 'node:path';
import { recordOf } from '../../gate/base/text/json.ts';
import type { CallResult } from '../../gate/record/model/transcript.ts';
import { textWrite } from '../edits/text-write.ts';
import { commandOf, type Envelope, folderOf, inputTexts, otherTool, toolOf } from '../protocol/envelope.ts';
import { platformDialect } from '../protocol/event-details.ts';
import type { Intent, ToolIntent } from '../protocol/events.ts';
import { stringAt } from '../protocol/salvage.ts';
import { targetOf, unclearPath } from './paths.ts';
import { predictReplace, predictWrite } from './predict.ts';

export const SHELL_TOOL = 'run_shell_command';
export const WRITE_TOOLS = ['write_file', 'replace'];

/** A name in the form that the rules for tools take. An event says which part of an MCP tool's name is its server's. */
export function ruleNameOf(tool: string, context?: unknown): string {
  if (tool === 'web_fetch') return 'WebFetch';
  const [server, name] = [stringAt(context, 'server_name'), stringAt(context, 'tool_name')];
  return server && name ? `mcp__${server}__${name}` : tool.replace(/^mcp_([^_]+)_/, 'mcp__$1__');
}

export const commandFolder = (envelope: Envelope): string =>
  resolve(folderOf(envelope), stringAt(envelope.tool_input, 'dir_path') ?? '.');

function writeOf(envelope: Envelope): Intent {
  const [cwd, { file_path: path }] = [folderOf(envelope), inputTexts(envelope, 'file_path')];
  if (envelope.tool_name === 'write_file') {
    const input = inputTexts(envelope, 'content');
    return textWrite(targetOf(cwd, path, false), input, predictWrite(input.content), () =>
      unclearPath(cwd, path, false),
    );
  }
  const { old_string: old, new_string: replacement } = inputTexts(envelope, 'old_string', 'new_string');
  const [all, mustExist] = [recordOf(envelope.tool_input).allow_multiple === true, old !== ''];
  return textWrite(targetOf(cwd, path, mustExist), [old, replacement, all], predictReplace(old, replacement, all), () =>
    unclearPath(cwd, path, mustExist),
  );
}

export function intentOf(envelope: Envelope): ToolIntent {
  const tool = toolOf(envelope);
  if (WRITE_TOOLS.includes(tool)) return writeOf(envelope);
  if (tool !== SHELL_TOOL)
    return { ...otherTool(envelope, true), tool: ruleNameOf(tool, recordOf(envelope).mcp_context) };
  const background = recordOf(envelope.tool_input).is_background === true;
  return {
    type: 'command',
    text: commandOf(envelope),
    cwd: commandFolder(envelope),
    background,
    dialect: platformDialect(),
  };
}

/** How a command ended, from the lines that the host puts round its output. */
export function shellResult(text: string): CallResult {
  const inner = text.replace(/^<untrusted_context[^>]*>\n/, '').replace(/\n<\/untrusted_context>.*$/s, '');
  const process = /^Command (?:moved to background \(|is running in background\. )PID: (\d+)/.exec(inner)?.[1];
  if (process) return { status: 'running', output: '', process };
  if (/^Command was (automatically )?cancelled/.test(inner)) return { status: 'interrupted', output: inner };
  const footer =
    /(\n(Exit Code|Signal|Background PIDs|Process Group PGID): [^\n]*)*\s*$/.exec(inner.slice(-500))?.[0] ?? '';
  const status = footer.includes('\nSignal: ')
    ? 'interrupted'
    : /\nExit Code: (?!0\b)/.test(footer)
      ? 'failed'
      : 'succeeded';
  return { status, output: inner.slice(0, inner.length - footer.length).replace(/^Output: /, '') };
}
