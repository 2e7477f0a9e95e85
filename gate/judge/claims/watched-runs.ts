import * as z from 'zod/mini';
import { type Format, readDocument, updateDocument } from '../../base/state/document.ts';
import type { State } from '../../base/state/state.ts';
import { isRecord } from '../../base/text/json.ts';
import { sessionEntry } from '../../record/authorship/state-names.ts';
import type { Run } from '../runs/run.ts';

type FileHashes = [path: string, hash: string | null][];

/** A run that the hook saw end, with the source files as they were then. */
export interface WatchedRun extends Run {
  tree?: { root: string; head: string | null; files: FileHashes; inputs?: FileHashes };
  /** It had passed, and then this file changed, which is not source. */
  changedInput?: string;
  /** When it ended. A run that only the transcript shows does not say. */
  ended?: number;
}

export interface HeadStep {
  root: string;
  from: string | null;
  to: string | null;
  at: number;
}

/** What the hook learned from PostToolUse that the transcript cannot say. */
export interface WatchedRuns {
  runs: WatchedRun[];
  /** The moves of HEAD during the session's own commands. */
  heads: HeadStep[];
  /** The text that ran, for commands that did more than write in the project. */
  ran: [call: string, command: string][];
}

const listOf = <T>(check: (value: unknown) => boolean) => z.array(z.custom<T>(check));
const FORMAT: Format<WatchedRuns> = {
  version: 1,
  rooted: true,
  shape: () =>
    z.object({
      runs: listOf<WatchedRun>(isRecord),
      heads: listOf<HeadStep>(isRecord),
      ran: z.array(z.tuple([z.string(), z.string()])),
    }),
};
const nameOf = (session: string): string => sessionEntry(session, 'runs.json');
const empty = (): WatchedRuns => ({ runs: [], heads: [], ran: [] });

export const readWatchedRuns = (state: State, session: string): WatchedRuns =>
  readDocument(state, nameOf(session), FORMAT) ?? empty();

export const updateWatchedRuns = <R>(state: State, session: string, change: (watch: WatchedRuns) => R): R =>
  updateDocument(state, nameOf(session), FORMAT, empty(), change);
