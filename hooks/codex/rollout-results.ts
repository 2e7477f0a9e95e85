import { recordOf, tryJson } from '../../gate/base/text/json.ts';
import type { CallResult, TranscriptEvent } from '../../gate/record/model/transcript.ts';
import { type Fields, labelOf, pathOf, stringOf, textOf } from '../protocol/transcript-text.ts';
import { changedFiles, commandWork } from './rollout-work.ts';

/** Null is a command that never ran. Above 128, or below 0, it was killed or lost. */
function statusOfCode(code: unknown): CallResult['status'] {
  if (typeof code !== 'number') return 'denied';
  return code === 0 ? 'succeeded' : code > 128 || code < 0 ? 'interrupted' : 'failed';
}

/** Hook denials, failed patches and most sandbox denials leave no item, only this text. Null if it shows no ending. */
function endingOf(raw: string): CallResult | null {
  const wrapped = recordOf(raw.startsWith('{') ? tryJson(raw) : undefined);
  const output = stringOf(wrapped.output) ?? raw;
  const head = output.slice(0, 300).split('\nOutput:\n')[0] ?? '';
  const stated = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(head)?.[1];
  const code = wrapped.exit_code ?? recordOf(wrapped.metadata).exit_code ?? stated;
  if (code !== undefined) return { status: statusOfCode(Number(labelOf(code))), output };
  const process = wrapped.session_id ?? /^Process running with session ID (\d+)/m.exec(head)?.[1];
  if (process !== undefined) return { status: 'running', output, process: labelOf(process) };
  if (/^(\w+ )?(call )?blocked by PreToolUse hook|^(\w+ failed.*Rejected|(patch|exec command) rejected)/i.test(head))
    return { status: 'denied', output };
  if (/^aborted|^Wall time.*\naborted/.test(head)) return { status: 'interrupted', output };
  return /^(\w+ (verification )?)?failed/.test(head) ? { status: 'failed', output } : null;
}

export function outputResult(raw: string): CallResult {
  const [head, state] =
    /^Script (completed|failed|running|terminated).*\n(?:Wall time.*\n)?(?:Output:\n)?/.exec(raw) ?? [];
  if (head === undefined) return endingOf(raw) ?? { status: 'succeeded', output: raw };
  const output = raw.slice(head.length).trim();
  const thrown = state === 'failed' ? output.split('Script error:\n')[1] : undefined;
  const status = state === 'completed' ? 'succeeded' : state === 'running' ? 'running' : 'failed';
  return { status, output, inner: endingOf(thrown ?? output) ?? undefined };
}

function folderOf(cwd: unknown): string | undefined {
  const url = /^file:\/\/(?:\/(?=[a-z]:))?(.*)/is.exec(stringOf(cwd) ?? '')?.[1];
  try {
    return pathOf(url === undefined ? cwd : decodeURIComponent(url));
  } catch {
    return pathOf(url);
  }
}

export function commandEnd(id: string, item: Fields, at: number | undefined): TranscriptEvent[] {
  // The person's own `!cmd` is not the agent's doing, and typing into a process does not start it again.
  if (item.source === 'user_shell' || item.source === 'unified_exec_interaction') return [];
  const work = commandWork(item.command);
  if (!work) return [{ type: 'unknown', what: 'command with no text' }];
  const status = item.status === 'declined' ? 'denied' : statusOfCode(item.exit_code);
  const output = stringOf(item.aggregated_output) ?? '';
  return [{ type: 'result', id, status, output, at, cwd: folderOf(item.cwd), work }];
}

export function patchEnd(id: string, item: Fields, at: number | undefined): TranscriptEvent[] {
  const done = item.status === 'completed' || item.success === true;
  const status = done ? 'succeeded' : item.status === 'declined' ? 'denied' : 'failed';
  const output = textOf(item.stdout) + textOf(item.stderr);
  return [{ type: 'result', id, status, output, at, work: { type: 'files', files: changedFiles(item.changes) } }];
}
