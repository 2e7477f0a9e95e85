import { statOf } from '../../base/state/disk.ts';
import { isRecord, tryJson } from '../../base/text/json.ts';
import { readLines } from '../../base/text/lines.ts';
import type { OpenCall } from '../../record/authorship/open-calls.ts';
import type { CallResult, TranscriptFormat } from '../../record/model/transcript.ts';

const TAIL_BYTES = 2 * 2 ** 20;

/** Looks in the end of a transcript for how one call ended. */
export function findResult(formats: TranscriptFormat[], transcript: string, id: string): CallResult | undefined {
  const stat = statOf(transcript);
  if (!stat || stat.isDirectory()) return undefined;
  let result: CallResult | undefined;
  const read = (bytes: Buffer): void => {
    const line = bytes.includes(id) ? tryJson(bytes.toString()) : undefined;
    if (!isRecord(line)) return;
    for (const event of formats.flatMap((format) => format.read(line) ?? [])) {
      if (event.type === 'result' && event.id === id && (!result || result.status === 'running')) result = event;
    }
  };
  read(readLines(transcript, Math.max(0, stat.size - TAIL_BYTES), read).rest);
  return result;
}

/** How an open call ended, if its transcript says so. */
export const resultOf = (formats: TranscriptFormat[], { transcript, id, partOf }: OpenCall): CallResult | undefined =>
  transcript === null ? undefined : findResult(formats, transcript, partOf ?? id);

/** Whether the person said no to this call at the host's prompt. */
export const isDeclined = (call: OpenCall, end?: { status: string; decidedBy?: CallResult['decidedBy'] }): boolean =>
  call.approval === 'asked' && end?.status === 'denied' && end.decidedBy === 'person';
