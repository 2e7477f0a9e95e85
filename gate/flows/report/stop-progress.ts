import { basename, dirname } from 'node:path';
import * as z from 'zod/mini';
import { statOf } from '../../base/state/disk.ts';
import { type Format, readDocument, writeDocument } from '../../base/state/document.ts';
import type { State } from '../../base/state/state.ts';
import type { JudgedClaim } from '../../judge/claims/judge-claims.ts';
import type { Tidying } from '../../judge/claims/tidied.ts';
import { emptyReplay, type Replay } from '../../judge/transcript/state.ts';
import { sessionEntry } from '../../record/authorship/state-names.ts';
import type { Finding } from '../../record/model/finding.ts';
import type { Session } from '../../record/session/session.ts';

const NAME = 'progress.json';

/** Where the last Stop left off. */
export interface StopProgress {
  replay: Replay;
  /** The main transcript that `replay` is of. */
  transcript: string | null;
  /** How far the ledger has been read. */
  ledger: number;
  /** HEAD as the session last knew it. */
  head: { root: string; commit: string | null; at: number } | null;
  /** Findings about single calls, which a later Stop cannot work out again. */
  lasting: Finding[];
  /** What the last Stop with anything to say made of its turn. */
  turn: { claims: JudgedClaim[]; findings: Finding[] };
  /** The words for the kinds of action that gave the session its tier. */
  causes: string[];
  /** The failed runs that the agent has owned up to. */
  admitted: string[];
  tidied: Tidying | null;
  /** The keys of what a Stop has already shown. */
  shown: string[];
  /** The send-backs since the agent was last allowed to stop, and whether one was to run a check. */
  sentBack: { turn: string | null; times: number; claim: boolean } | null;
}

/** It can be rebuilt from the transcript and the ledger, so a file that this version did not write is never accepted. */
const FORMAT: Format<StopProgress> = { version: 2, rooted: true, shape: () => z.never() };

export function freshProgress(session: Session | null): StopProgress {
  return {
    replay: emptyReplay(),
    transcript: null,
    ledger: session?.ledger ?? 0,
    head: null,
    lasting: [],
    turn: { claims: [], findings: [] },
    causes: [],
    admitted: [],
    tidied: null,
    shown: [],
    sentBack: null,
  };
}

export function readProgress(state: State, session: Session): StopProgress {
  try {
    return { ...freshProgress(session), ...readDocument(state, sessionEntry(session.id, NAME), FORMAT) };
  } catch {
    return freshProgress(session);
  }
}

export function writeProgress(state: State, session: Session, progress: StopProgress): void {
  writeDocument(state, sessionEntry(session.id, NAME), FORMAT, progress);
}

/** A host moves the transcript when the session enters a worktree. One that was cut or replaced is read from its start. */
export function followTranscript(progress: StopProgress, transcript: string): void {
  const { transcript: earlier, replay } = progress;
  progress.transcript = transcript;
  if (earlier === null) return;
  const read = replay.cursors.find(({ path }) => path === earlier)?.offset ?? 0;
  const stat = statOf(transcript);
  if (basename(earlier) !== basename(transcript) || (stat?.isFile() && stat.size < read)) {
    progress.replay = { ...emptyReplay(), tier: replay.tier };
    return;
  }
  for (const cursor of replay.cursors) cursor.path = cursor.path.replace(dirname(earlier), () => dirname(transcript));
}
