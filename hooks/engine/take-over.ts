import { join } from 'node:path';
import { readText, removeFile, statOf } from '../../gate/base/state/disk.ts';
import { undo } from '../../gate/base/state/undo.ts';
import { ENGINE, killEngine, startEngine, TICKETS } from './control.ts';

const CURL_DONE = '0';
const CURL_TIMED_OUT = '28';

/**
 * Clears the way for the hook to handle an event that the engine did not answer, and starts an engine for the next one.
 * `how` is the script's `CALL:STATUS`. Returns the milliseconds that have gone since the event was offered.
 */
export function takeOver(folder: string, how: string): number {
  const [, call = '0', status] = /^(\d+):(\d+)$/.exec(how) ?? [];
  const ticket = join(folder, ENGINE, TICKETS, call);
  let offered = Date.now();
  try {
    offered = statOf(ticket)?.mtimeMs ?? offered;
    const [, word, pid] = /^location: \/((\d+)-[\w-]+)/im.exec(readText(ticket) ?? '') ?? [];
    // Without its ticket, an engine that wakes up later does not begin the call.
    removeFile(ticket);
    if (status !== CURL_DONE && (word || status === CURL_TIMED_OUT)) killEngine(folder, pid ? Number(pid) : undefined);
    if (word) undo(join(folder, ENGINE, TICKETS, word));
    startEngine(folder);
  } catch {
    // A state folder that is full, read-only or unreadable fails the call itself, where the fault policy says what follows.
  }
  return Math.max(0, Date.now() - offered);
}
