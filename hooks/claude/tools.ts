import { isRecord } from '../../gate/base/text/json.ts';
import type { ShellDialect } from '../../gate/parse/shell/core/effect.ts';
import { commandOf, type Envelope, folderOf, toolOf } from '../protocol/envelope.ts';
import type { ToolIntent } from '../protocol/events.ts';
import { type SalvagedTool, stringAt } from '../protocol/salvage.ts';
import { writeOf } from './writes.ts';

export const WRITE_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];
export const SHELL_TOOLS = ['Bash', 'Monitor', 'PowerShell'];

/** Tools that change no file of their own accord. */
const QUIET =
  /^(mcp__|Task|Cron|Web|Todo|List)|^(Read|Grep|Glob|LS|Agent|Skill|ToolSearch|Workflow|SendMessage|BashOutput|KillShell|NotebookRead|AskUserQuestion|ReportFindings|ScheduleWakeup|(Enter|Exit)(PlanMode|Worktree))$/;

export const dialectOf = (tool: unknown): ShellDialect => (tool === 'PowerShell' ? 'powershell' : 'sh');

export function intentOf(envelope: Envelope): ToolIntent {
  const tool = toolOf(envelope);
  if (WRITE_TOOLS.includes(tool)) return writeOf(envelope);
  if (!SHELL_TOOLS.includes(tool)) return { type: 'other', tool, known: QUIET.test(tool), input: envelope.tool_input };
  const background =
    tool === 'Monitor' || (isRecord(envelope.tool_input) && envelope.tool_input.run_in_background === true);
  return {
    type: 'command',
    text: commandOf(envelope),
    cwd: folderOf(envelope),
    background,
    dialect: dialectOf(tool),
  };
}

export function salvageTool(tool: string | undefined, input: unknown): SalvagedTool | undefined {
  const command = stringAt(input, 'command');
  if (command !== undefined) return tool === 'PowerShell' ? { command, dialect: 'powershell' } : undefined;
  const path = stringAt(input, 'file_path') ?? stringAt(input, 'notebook_path');
  return path === undefined ? undefined : { paths: [path] };
}
