import { statOf } from '../../base/state/disk.ts';
import { readLines } from '../../base/text/lines.ts';
import { maskedStart } from '../../base/text/mask.ts';
import type { TranscriptFormat } from '../../record/model/transcript.ts';
import { parseLine } from './replay.ts';

/** The start of the first prompt of each turn in a transcript, by the turn's id. */
export function promptsOf(transcript: string, format: TranscriptFormat): Map<string | null, string> {
  const prompts = new Map<string | null, string>();
  let turn: string | null = null;
  const take = (bytes: Buffer): void => {
    const { inert, resultOf } = format.skim(bytes);
    if (inert || resultOf !== undefined) return;
    for (const event of format.read(parseLine(bytes) ?? {}) ?? []) {
      if (event.type === 'turn') turn = event.id;
      if (event.type === 'prompt' && !prompts.has(turn)) prompts.set(turn, maskedStart(event.text.trim(), 200));
    }
  };
  if (statOf(transcript)?.isFile()) take(readLines(transcript, 0, take).rest);
  return prompts;
}
