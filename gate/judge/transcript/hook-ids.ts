import { partsOfCallId } from '../../record/authorship/call-fingerprint.ts';
import type { TranscriptEvent } from '../../record/model/transcript.ts';
import type { ReplayPass } from './state.ts';

const KEEP_PAIRS = 300;

/** The first call with this fingerprint that the hook saw from then on, and that no call of the transcript has been paired with. */
function hookIdOf({ hookRecords, replay, seen }: ReplayPass, fingerprint: string, from: number): string | undefined {
  const known = [...(hookRecords?.watched ?? []), ...replay.open.map(({ origin }) => origin.call_id)];
  const isFree = (id: string): boolean =>
    !replay.pairs?.some(({ call }) => call === id) &&
    (!seen.has(id) || replay.open.some(({ origin }) => origin.call_id === id));
  return known
    .filter((id) => id.startsWith(fingerprint) && (partsOfCallId(id)?.at ?? 0) >= from && isFree(id))
    .sort()[0];
}

/** Gives calls that have a fingerprint the ids under which the hook saw them. What the host has logged again is left out. */
export function underHookIds(pass: ReplayPass, events: TranscriptEvent[]): TranscriptEvent[] {
  const { replay } = pass;
  return events.flatMap((event): TranscriptEvent | [] => {
    if (event.type !== 'call' && event.type !== 'result') return event;
    const pair = replay.pairs?.findLast(({ id }) => id === event.id);
    if (event.type === 'result') {
      if (!pair) return event;
      if (pair.ended) return [];
      pair.ended = true;
      return { ...event, id: pair.call };
    }
    if (!event.fingerprint) return event;
    // Some models number their calls afresh in each answer.
    if (pair && pair.at === event.at) return [];
    const call = hookIdOf(pass, event.fingerprint, event.at ?? 0) ?? (pair ? `${event.id}-${event.at}` : event.id);
    replay.pairs = [...(replay.pairs ?? []).slice(-KEEP_PAIRS), { id: event.id, call, at: event.at }];
    return { ...event, id: call };
  });
}
