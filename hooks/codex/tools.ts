import { resolve } from 'node:path';
import { pathsIn } from '../edits/patch-syntax.ts';
import { commandOf, type Envelope, folderOf, otherTool, toolOf } from '../protocol/envelope.ts';
import { platformDialect } from '../protocol/event-details.ts';
import type { Intent, ToolIntent } from '../protocol/events.ts';
import { type SalvagedTool, stringAt } from '../protocol/salvage.ts';
import { planPatch, targetsOf } from './predict.ts';

const QUIET = /^(mcp__|collaboration|list_|read_|view_|request_|update_plan$|web_search$|tool_search$)/;
const HEREDOC =
  /^\s*(?:cd\s+(?:'([^']+)'|"([^"$`\\]+)"|([\w./@+-]+))\s*&&\s*)?apply_?patch\s*<<\s*(['"]?)(\w+)\4[ \t]*\n/;

function patchIntent(patch: string, cwd: string): Intent {
  return { type: 'write', paths: targetsOf(patch, cwd), plan: () => planPatch(patch, cwd) };
}

/** A command that is nothing but `[cd X &&] apply_patch <<TAG` never reaches a shell: Codex applies the patch itself. */
export function interceptedPatch(command: string): { folder: string; patch: string } | null {
  const [head, single, double, bare, , tag = ''] = HEREDOC.exec(command) ?? [];
  if (head === undefined) return null;
  const lines = command.slice(head.length).trimEnd().split('\n');
  return lines.indexOf(tag) === lines.length - 1
    ? { folder: single ?? double ?? bare ?? '.', patch: lines.slice(0, -1).join('\n') }
    : null;
}

export function intentOf(envelope: Envelope): ToolIntent {
  const tool = toolOf(envelope);
  if (tool !== 'apply_patch' && tool !== 'Bash') return otherTool(envelope, QUIET.test(tool));
  const command = commandOf(envelope);
  const cwd = folderOf(envelope);
  if (tool === 'apply_patch') return patchIntent(command, cwd);
  const inner = interceptedPatch(command);
  return inner
    ? patchIntent(inner.patch, resolve(cwd, inner.folder))
    : { type: 'command', text: command, cwd, background: false, dialect: platformDialect() };
}

export const salvageTool = (tool: string | undefined, input: unknown): SalvagedTool | undefined =>
  tool === 'apply_patch' ? { paths: pathsIn(stringAt(input, 'command') ?? '') } : undefined;
