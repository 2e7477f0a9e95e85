import { join } from 'node:path';
import { readText } from '../../base/state/disk.ts';
import { appendSealed, readSealed } from '../../base/state/log.ts';
import { type State, save } from '../../base/state/state.ts';
import { maskedStart } from '../../base/text/mask.ts';
import { sessionEntry } from '../authorship/state-names.ts';

// Where a host's events do not say which turn they belong to, gate begins one at each prompt.

const CURRENT = 'turn';
const PROMPTS = 'prompts.jsonl';

export function beginTurn(state: State, session: string, prompt: string): void {
  const turn = `turn-${Date.now()}`;
  save(state, sessionEntry(session, CURRENT), turn);
  appendSealed(state, sessionEntry(session, PROMPTS), { turn, prompt: maskedStart(prompt.trim(), 200) });
}

export const currentTurn = (state: State, session: string): string | null =>
  readText(join(state.dir, sessionEntry(session, CURRENT)));

/** The start of each such turn's prompt, by the turn's id. */
export function promptedTurns(state: State, session: string): Map<string | null, string> {
  const prompts = new Map<string | null, string>();
  readSealed(state, sessionEntry(session, PROMPTS), 0, ({ turn, prompt }) => prompts.set(String(turn), String(prompt)));
  return prompts;
}
