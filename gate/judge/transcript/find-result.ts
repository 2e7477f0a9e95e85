import { statOf } from '../../base/state/disk.ts';
import { recordOf, tryJson } from '../../base/text/json.ts';
import { readLines } from '../../base/text/lines.ts';
import { partsOfCallId } from '../../record/authorship/call-fingerprint.ts';
import type { OpenCall } from '../../record/authorship/open-calls.ts';
import type { CallResult, TranscriptEvent, TranscriptFormat } from '../../record/model/transcript.ts';

const TAIL_BYTES = 2 * 2 ** 20;
/** A host logs a call no longer than this before its hook sees it. */
const LOGGED_WITHIN_MS = 60_000;

/** The events of the lines in the end of a transcript that have this text, back to the first line from before `since`. */
function lastEvents(formats: TranscriptFormat[], transcript: string, text: string, since = 0): TranscriptEvent[] {
  const stat = statOf(transcript);
  if (!stat || stat.isDirectory()) return [];
  const lines: string[] = [];
  const keep = (bytes: Buffer): void => void (bytes.includes(text) && lines.push(bytes.toString()));
  keep(readLines(transcript, Math.max(0, stat.size - TAIL_BYTES), keep).rest);
  const events: TranscriptEvent[] = [];
  for (const line of lines.reverse()) {
    const fields = recordOf(tryJson(line));
    const found = formats.flatMap((format) => format.read(fields) ?? []);
    const times = found.flatMap((event) => ('at' in event && event.at) || []);
    if (times.length > 0 && Math.max(...times) < since) break;
    events.unshift(...found);
  }
  return events;
}

/** Any like call that was under way at the time `at` may be the one. So all must have ended, and one that ran counts first. */
function resultByFingerprint(events: TranscriptEvent[], fingerprint: string, at: number): CallResult | undefined {
  const results = events
    .flatMap((call, index) => {
      if (call.type !== 'call' || call.fingerprint !== fingerprint || (call.at ?? 0) > at) return [];
      return [events.slice(index).find((end) => end.type === 'result' && end.id === call.id) as CallResult | undefined];
    })
    .filter((result) => (result?.at ?? at) >= at);
  return results.includes(undefined) ? undefined : (results.find((one) => one?.status !== 'denied') ?? results[0]);
}

/** Looks in the end of a transcript for how one call ended. */
export function findResult(formats: TranscriptFormat[], transcript: string, id: string): CallResult | undefined {
  const made = partsOfCallId(id);
  if (made)
    return resultByFingerprint(
      lastEvents(formats, transcript, 'tool', made.at - LOGGED_WITHIN_MS),
      made.fingerprint,
      made.at,
    );
  const results = lastEvents(formats, transcript, id).flatMap((event) =>
    event.type === 'result' && event.id === id ? event : [],
  );
  return results.find(({ status }) => status !== 'running') ?? results.at(-1);
}

/** How an open call ended, if its transcript says so. */
export const resultOf = (formats: TranscriptFormat[], { transcript, id, partOf }: OpenCall): CallResult | undefined =>
  transcript === null ? undefined : findResult(formats, transcript, partOf ?? id);

/** Whether the person said no to this call at the host's prompt. */
export const isDeclined = (call: OpenCall, end?: { status: string; decidedBy?: CallResult['decidedBy'] }): boolean =>
  call.approval === 'asked' && end?.status === 'denied' && end.decidedBy === 'person';
