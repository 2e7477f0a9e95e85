import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from './disk.ts';
import { type State, save } from './state.ts';

const nameOf = (host: string): string => join('heartbeat', host);

export function lastBeat(state: State, host: string): Date | null {
  return statOf(join(state.dir, nameOf(host)))?.mtime ?? null;
}

/** Notes that a host called. It is a convenience for `gate doctor`, so a failure is not a fault. */
export function beat(state: State, host: string): void {
  if (state.dry) return;
  try {
    const now = Date.now() / 1000;
    if (statOf(join(state.dir, nameOf(host)))) utimesSync(join(state.dir, nameOf(host)), now, now);
    else save(state, nameOf(host), '');
  } catch {}
}
