import { recordOf, tryJson } from '../../gate/base/text/json.ts';
import { tailOf } from '../../gate/judge/transcript/tail.ts';
import { stringAt } from '../protocol/salvage.ts';
import { labelOf, timeOf } from '../protocol/transcript-text.ts';
import { fingerprintFor } from './tools.ts';

const TAIL_BYTES = 2 ** 18;

/**
 * How long ago the person allowed the call that has just ended. Undefined if the transcript shows no prompt for it. Of like
 * calls that are under way, the earliest counts.
 */
export function sinceAllowed(transcript: string, fingerprint: string): number | undefined {
  const now = Date.now();
  const calls = new Map<string, { request?: unknown; allowed?: number }>();
  for (const [line] of tailOf(transcript, TAIL_BYTES).matchAll(/^\{"type":"(tool\.execution_|permission\.)[^\n]*/gm)) {
    const { type, data, timestamp } = recordOf(tryJson(line));
    const { toolCallId, toolName, arguments: input, requestId, permissionRequest } = recordOf(data);
    if (type === 'tool.execution_start' && fingerprintFor(labelOf(toolName), input) === fingerprint)
      calls.set(labelOf(toolCallId), {});
    if (type === 'tool.execution_complete') calls.delete(labelOf(toolCallId));
    for (const [id, call] of calls) {
      // The host logs a moment late, so an answer that is missing has only just been given.
      if (type === 'permission.requested' && stringAt(permissionRequest, 'toolCallId') === id)
        Object.assign(call, { request: requestId, allowed: now });
      if (type === 'permission.completed' && requestId === call.request) call.allowed = timeOf(timestamp);
    }
  }
  const times = [...calls.values()].map(({ allowed }) => allowed ?? 0);
  return times.length > 0 && !times.includes(0) ? now - Math.min(...times) : undefined;
}
