import { join } from 'node:path';
import { fileNameFor } from '../../base/state/file-name.ts';

/** Names in the state folder. */
export const CALLS = 'calls';
export const SESSIONS = 'sessions';

/** Hosts number calls within a session, so a call's key has both. */
export const callKey = (session: string, id: string): string => `${fileNameFor(session)}.${fileNameFor(id)}`;

export const callEntry = (key: string): string => join(CALLS, `${key}.json`);

export const sessionEntry = (session: string, name = 'session.json'): string =>
  join(SESSIONS, fileNameFor(session), name);

/** The journal is in the worktree, which an agent's sandbox can write when it cannot write `.git`. */
export const JOURNAL = '.gate-apply.json';
