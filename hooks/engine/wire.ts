import type { Reply } from '../protocol/events.ts';

// What passes between the installed script (install/files/hook-script.ts) and the engine.

/** Parts the fields of an answer. */
export const CUT = '\x1e';
/** The script adds this and `CALL:STATUS` to the hook's arguments when the engine gave no answer. `STATUS` is curl's. */
export const UNANSWERED = '--unanswered';
/** How long curl waits for an engine that says that it is still at work. */
export const PATIENCE_SECONDS = 20;

/** All that a process of the hook would have been given. */
export interface OfferedCall {
  env: string[];
  /** The first line of the caller's table of mounts, which differs inside a container. */
  mounts: string;
  cwd: string;
  args: string[];
  event: string;
}

/** The variables each end with a NUL, and so does their list. So do the other fields but the last. */
export function readOffer(body: string): OfferedCall | null {
  const end = body.indexOf('\0\0');
  const [mounts, cwd, args, event, ...more] = body.slice(end + 2).split('\0');
  if (end <= 0 || mounts === undefined || !cwd || !args || event === undefined || more.length > 0) return null;
  return { env: body.slice(0, end).split('\0'), mounts, cwd, args: args.split(' '), event };
}

/** A shell drops the line ends that close an output, so a dot follows them. */
export const answerText = ({ exitCode, stderr, stdout }: Reply): string =>
  ['gate', exitCode, stderr.replaceAll(CUT, ' '), `${stdout}.`].join(CUT);

/** From the thread that listens to the one that works. `notes` is the file by which the call can be undone. */
export interface EngineJob {
  body: string;
  notes: string;
}

/** `text` is empty if the hook must answer. With `last`, the engine then ends. */
export interface EngineResult {
  text: string;
  last: boolean;
}
