import { recordOf } from '../../gate/base/text/json.ts';
import type { CallResult, TranscriptEvent } from '../../gate/record/model/transcript.ts';
import { type Fields, labelOf, stringOf, textOf, timeOf } from '../protocol/transcript-text.ts';
import { writtenWork } from './transcript-work.ts';

/** Versions that have no `toolDenialKind` say it in words. */
const REFUSED =
  /^(<tool_use_error>)?(Error: )?(PreToolUse:|Hook PreToolUse|\w+ operation blocked by hook|The user doesn't want to|Permission (to use|for this)|Claude requested permissions|This command requires approval|Sibling tool call errored|Cancelled: parallel|InputValidationError)/;
const BACKGROUND = /^Command (?:running in|[^\n]{0,80} moved to the) background (?:with |\()ID: (\w+)/;

function statusOf(line: Fields, block: Fields, output: string, process?: string): CallResult['status'] {
  // The text says that an interrupted call was rejected, although it had begun.
  if (line.toolCallEnded === 'stopped_during_run' || recordOf(line.toolUseResult).interrupted === true)
    return 'interrupted';
  if (!block.is_error) return process ? 'running' : 'succeeded';
  if (line.toolDenialKind || REFUSED.test(output)) return 'denied';
  return /^(Exit code \d+\n)?(\[Request interrupted|Interrupted by user|(Error: )?Command timed out)/.test(output)
    ? 'interrupted'
    : 'failed';
}

function decidedBy({ permissionDecision, toolDenialByPerson }: Fields): CallResult['decidedBy'] {
  const source = stringOf(recordOf(permissionDecision).source);
  if (toolDenialByPerson === true || source?.startsWith('user_')) return 'person';
  return source === undefined ? undefined : 'host';
}

/** What BashOutput and TaskOutput say of a background command. */
function polled(result: Fields, output: string): TranscriptEvent[] {
  const { task_id, shellId, status, exitCode } = { ...result, ...recordOf(result.task) } as Fields;
  const process = stringOf(task_id ?? shellId);
  if (!process || typeof status !== 'string') return [];
  return [{ type: 'process', process, output, status: endedAs(status, exitCode) }];
}

function endedAs(status: string, code: unknown): CallResult['status'] {
  if (status === 'running' || status === 'pending') return 'running';
  if (status === 'completed') return Number(labelOf(code ?? 0)) === 0 ? 'succeeded' : 'failed';
  return status === 'failed' ? 'failed' : 'interrupted';
}

export function resultEvents(line: Fields, block: Fields, id: string): TranscriptEvent[] {
  const output = textOf(block.content);
  const result = recordOf(line.toolUseResult);
  const process = stringOf(result.backgroundTaskId) ?? BACKGROUND.exec(output)?.[1];
  const status = statusOf(line, block, output, process);
  const outputFile = stringOf(result.persistedOutputPath);
  const agent = stringOf(result.agentId);
  // Only the result of an ExitPlanMode has one, as the person may have edited it.
  const plan = stringOf(result.plan);
  return [
    ...polled(result, output),
    {
      type: 'result',
      id,
      status,
      output,
      at: timeOf(line.timestamp),
      decidedBy: decidedBy(line),
      work: writtenWork(line, result),
      process,
      outputFile,
    },
    ...(plan && status === 'succeeded' ? [{ type: 'plan' as const, text: plan }] : []),
    ...(agent ? [{ type: 'subagent' as const, id: agent }] : []),
  ];
}

/** The end of a background command arrives later, as a notification. */
export function notified(text: string, at: unknown): TranscriptEvent[] {
  if (!text.startsWith('<task-notification>')) return [];
  const tag = (name: string): string | undefined => new RegExp(`<${name}>([^<]+)<`).exec(text)?.[1];
  const [id, process, ended] = [tag('tool-use-id'), tag('task-id'), tag('status')];
  if (!ended) return [];
  const status = endedAs(ended, /exit code (\d+)\)?<\/summary>/.exec(text)?.[1]);
  const result = { status, output: '', at: timeOf(at), outputFile: tag('output-file') };
  return id ? [{ type: 'result', id, ...result }] : process ? [{ type: 'process', process, ...result }] : [];
}
