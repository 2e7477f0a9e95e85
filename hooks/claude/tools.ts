import { readHead } from '../../gate/base/repo/head.ts';
import { openProject } from '../../gate/base/repo/project.ts';
import { isRecord, recordOf } from '../../gate/base/text/json.ts';
import { singleQuoted } from '../../gate/base/text/quote.ts';
import type { ShellDialect } from '../../gate/parse/shell/core/effect.ts';
import { commandOf, type Envelope, folderOf, otherTool, toolOf } from '../protocol/envelope.ts';
import type { ToolIntent } from '../protocol/events.ts';
import { mainRoot } from '../protocol/installs.ts';
import { type SalvagedTool, stringAt } from '../protocol/salvage.ts';
import { writeOf } from './writes.ts';

export const WRITE_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];

/** A Monitor may listen to a WebSocket instead. */
export const runsShell = (tool: string, input: Record<string, unknown>): boolean =>
  tool === 'Bash' || tool === 'PowerShell' || (tool === 'Monitor' && ('command' in input || !('ws' in input)));

/** Tools that change no file of their own accord. */
const QUIET =
  /^(mcp__|Task|Cron|Web|Todo|List)|^(Read|Grep|Glob|LS|Agent|Skill|Monitor|ToolSearch|Workflow|SendMessage|BashOutput|KillShell|NotebookRead|AskUserQuestion|ReportFindings|ScheduleWakeup|(Enter|Exit)(PlanMode|Worktree))$/;

export const dialectOf = (tool: unknown): ShellDialect => (tool === 'PowerShell' ? 'powershell' : 'sh');

/** The git command that does what an ExitWorktree does to the worktree at `root`. Undefined if it keeps the worktree. */
export function worktreeRemoval(
  { action, discard_changes }: Record<string, unknown>,
  root: string,
): string | undefined {
  if (action !== 'remove') return undefined;
  return `git worktree remove ${discard_changes === true ? '--force ' : ''}${singleQuoted(root)}`;
}

/** Its branch goes with it. Without `discard_changes`, the host refuses if that has commits of its own. */
function exitIntent(envelope: Envelope): ToolIntent {
  const input = recordOf(envelope.tool_input);
  const project = openProject(folderOf(envelope), true);
  const removal = worktreeRemoval(input, project.root);
  if (!removal || !project.worktree) return otherTool(envelope, true);
  const branch = input.discard_changes === true && readHead(project).branch;
  const text = branch ? `${removal} && git branch -D ${singleQuoted(branch)}` : removal;
  return { type: 'command', text, cwd: mainRoot(project), background: false };
}

export function intentOf(envelope: Envelope): ToolIntent {
  const tool = toolOf(envelope);
  if (WRITE_TOOLS.includes(tool)) return writeOf(envelope);
  if (tool === 'ExitWorktree') return exitIntent(envelope);
  if (!runsShell(tool, recordOf(envelope.tool_input))) return otherTool(envelope, QUIET.test(tool));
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
