import { join } from 'node:path';
import { listFolder, statOf } from '../../gate/base/state/disk.ts';
import { pause } from '../../gate/base/state/lock.ts';
import { tailOf } from '../../gate/judge/transcript/tail.ts';
import { copilotHome } from './settings.ts';

const FLUSH_MS = 2000;
const LIVE_SESSIONS = 10;

const sessionIds = (): string[] => listFolder(join(copilotHome(), 'session-state')).filter((name) => /^\w/.test(name));

export const transcriptOf = (session: string): string => join(copilotHome(), 'session-state', session, 'events.jsonl');

export const storedTranscripts = (): string[] => sessionIds().map(transcriptOf).filter(statOf);

/** The session that a subagent works for. Its events name only its parent, which may be a subagent too. */
export function sessionAbove(parent: string): string {
  if (statOf(join(transcriptOf(parent), '..'))) return parent;
  const latest = sessionIds()
    .map((id) => ({ id, at: statOf(transcriptOf(id))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.at - a.at)
    .slice(0, LIVE_SESSIONS);
  return latest.find(({ id }) => tailOf(transcriptOf(id), 2 ** 22).includes(`"agentId":"${parent}"`))?.id ?? parent;
}

/** The host writes its transcript a moment late. It logs the Stop of the time `at` too, after the agent's last words. */
export function awaitStop(transcript: string, at: number): void {
  const isLogged = (): boolean =>
    [...tailOf(transcript, 2 ** 18).matchAll(/"hookType":"agentStop"[^\n]*?"timestamp":(\d+)/g)].some(
      ([, time]) => Number(time) >= at,
    );
  for (const until = Date.now() + FLUSH_MS; Date.now() < until && !isLogged(); ) pause(10);
}
