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

interface Course {
  result?: CallResult;
  /** When the person allowed it at the host's prompt. Infinity if they have been asked and no answer is logged. */
  allowedAt?: number;
}

/** How a call went, by the events from its start on. */
function courseOf(events: TranscriptEvent[], id: string): Course {
  let question: string | undefined;
  let allowedAt: number | undefined;
  for (const event of events) {
    if (event.type === 'question' && event.id === id) [question, allowedAt] = [event.question, Infinity];
    if (event.type === 'consent' && event.question === question) allowedAt = event.at;
    if (event.type === 'result' && event.id === id) return { result: event, allowedAt };
    if (event.type === 'interrupt')
      return {
        result: { status: allowedAt === Infinity ? 'denied' : 'interrupted', output: '', at: event.at },
        allowedAt,
      };
  }
  return { allowedAt };
}

/** For an id that gate made: the like calls that were under way when the hook saw this one. Any of them may be it. */
function likeCalls(formats: TranscriptFormat[], transcript: string, id: string): Course[] | null {
  const made = partsOfCallId(id);
  if (!made) return null;
  const events = lastEvents(formats, transcript, '', made.at - LOGGED_WITHIN_MS);
  return events
    .flatMap((call, index) =>
      call.type === 'call' && call.fingerprint === made.fingerprint && (call.at ?? 0) <= made.at
        ? courseOf(events.slice(index), call.id)
        : [],
    )
    .filter(({ result }) => (result?.at ?? made.at) >= made.at);
}

/** How long ago the person allowed a call that has run, if the transcript says. A host may not have logged a fresh answer yet. */
export function sinceAllowed(formats: TranscriptFormat[], { transcript, id }: OpenCall): number | undefined {
  const times = ((transcript && likeCalls(formats, transcript, id)) || []).map(({ allowedAt }) => allowedAt ?? 0);
  return times.length === 0 || times.includes(0) ? undefined : Math.max(0, Date.now() - Math.min(...times));
}

/** Looks in the end of a transcript for how one call ended. Of like calls all must have ended, and one that ran counts first. */
export function findResult(formats: TranscriptFormat[], transcript: string, id: string): CallResult | undefined {
  const like = likeCalls(formats, transcript, id)?.map(({ result }) => result);
  if (like) return like.includes(undefined) ? undefined : (like.find((one) => one?.status !== 'denied') ?? like[0]);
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
