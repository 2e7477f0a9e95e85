import { Fault } from './errors.ts';

/** The time that the path and command rules get after a fault, which may have been the deadline itself. */
export const GRACE_MS = 5000;

let limit = Number.POSITIVE_INFINITY;

/** Only the hook sets a deadline, so that it answers before its host gives up on it. */
export function setDeadline(ms: number): void {
  limit = Date.now() + ms;
}

/** Milliseconds left. Slow steps call it between units of work, and it throws once none are left. */
export function timeLeft(): number {
  const left = limit - Date.now();
  if (left <= 0) throw new Fault('gate ran past its deadline', 'If this repeats, run `gate doctor`.');
  return left;
}
