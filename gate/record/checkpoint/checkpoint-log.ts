import { join } from 'node:path';
import { listFolder, statOf } from '../../base/state/disk.ts';
import { fileNameFor } from '../../base/state/file-name.ts';
import { sha256 } from '../../base/state/hash.ts';
import { appendSealed, readSealed } from '../../base/state/log.ts';
import { discard, type State, save } from '../../base/state/state.ts';
import type { SnapshotFile } from '../authorship/open-calls.ts';
import { SESSIONS, sessionEntry } from '../authorship/state-names.ts';

const VERSION = 1;
const NAME = 'checkpoints.jsonl';
/** Holds an empty file for each session with a recent checkpoint, so that the hook never has to list them all. */
const RECENT = 'recent';
const LASTING = ['session.json', 'report.txt'];

/** One file's change, with what it takes to put it back. */
export interface SavedStep {
  path: string;
  before: string | null;
  after: string | null;
  /** The type and permission bits before and after, or 0 for a file that is absent. */
  modes: [number, number];
  /** A commit that also holds the bytes before. */
  commit?: string;
  /** The nested repository that has that commit. */
  repository?: string;
  /** git ignores the file, or it lies in another folder where a program ran. */
  ignored?: true;
  /** It changed while a program ran that did not name it, so someone else may have changed it just then. */
  inferred?: true;
  /** git put another commit's version in its place, as a forced switch or a reset does. */
  arrived?: true;
  /** A rewind made this content by a merge, so it may hold anyone's lines. */
  merged?: true;
  /** A rewind took back what a turn had done to the file under this name, which a later turn changed. */
  formerly?: string;
  /** `session` steps are rewound. `unattributed` ones are rewound only when they are named. */
  owner: 'session' | 'unattributed';
}

/** A moment that the worktree can be taken back to, and what the call that followed it changed. */
export interface Checkpoint {
  id: string;
  session: string;
  turn: string | null;
  at: number;
  /** git's name for the worktree, or '' for the main one. */
  worktree: string;
  head: string | null;
  branch: string | null;
  reason: 'start' | 'command' | 'write' | 'rewind' | 'undo';
  /** The masked command, or the files written. */
  label: string;
  /** Its call deletes or discards files. */
  destructive: boolean;
  skipped: string[];
  steps: SavedStep[];
  /** What its call did that no rewind takes back. */
  lasting: string[];
  /** For `start`: the first of the files that differed from HEAD. */
  files?: SnapshotFile[];
  /** For `rewind`: the checkpoint that it went back to, if for every file. For `undo`: the rewind that it undid. */
  target?: string;
  /** For `rewind` and `undo`: the checkpoints whose steps it took back, in the files of its own steps. */
  covers?: string[];
}

export const checkpointId = (session: string, call: string, at: number): string =>
  sha256(`${session} ${call} ${at}`).slice(0, 12);

export function addCheckpoint(state: State, checkpoint: Checkpoint): void {
  const marker = join(RECENT, fileNameFor(checkpoint.session));
  if (!statOf(join(state.dir, marker))) save(state, marker, '');
  appendSealed(state, sessionEntry(checkpoint.session, NAME), { v: VERSION, ...checkpoint });
}

/** A rewind with no list of its own went back over everything since its target. */
function withCovers(checkpoint: Checkpoint, index: number, all: Checkpoint[]): Checkpoint {
  const { reason, target, covers, session, worktree } = checkpoint;
  if (target === undefined || covers) return checkpoint;
  const start = all.findIndex(({ id }) => id === target);
  const since = all.slice(start, index).filter((other) => other.session === session && other.worktree === worktree);
  return { ...checkpoint, covers: reason === 'undo' ? [target] : since.map(({ id }) => id) };
}

/** Oldest first. A call that was settled again after a kill is there twice, and the first record saw more of it. */
function checkpointsIn(state: State, folders: string[]): Checkpoint[] {
  const all = new Map<unknown, Checkpoint>();
  for (const folder of folders) {
    readSealed(state, join(SESSIONS, folder, NAME), 0, ({ v, ...checkpoint }) => {
      if (v === VERSION && !all.has(checkpoint.id)) all.set(checkpoint.id, checkpoint as unknown as Checkpoint);
    });
  }
  return [...all.values()].sort((a, b) => a.at - b.at).map(withCovers);
}

/** Every session's checkpoints, the session with the latest first. None is read until it is asked for. */
export function sessionsByRecency(state: State): { lastAt: number; read(): Checkpoint[] }[] {
  const logs = listFolder(join(state.dir, SESSIONS)).map((folder) => ({
    lastAt: statOf(join(state.dir, SESSIONS, folder, NAME))?.mtimeMs ?? 0,
    read: () => checkpointsIn(state, [folder]),
  }));
  return logs.sort((a, b) => b.lastAt - a.lastAt);
}

export const allCheckpoints = (state: State): Checkpoint[] =>
  checkpointsIn(state, listFolder(join(state.dir, SESSIONS)));

export const sessionCheckpoints = (state: State, session: string): Checkpoint[] =>
  checkpointsIn(state, [fileNameFor(session)]);

export const recentCheckpoints = (state: State): Checkpoint[] =>
  checkpointsIn(state, listFolder(join(state.dir, RECENT)));

/** The sessions whose every file `isOld` lose their checkpoints, and all else but their summary and last report. */
export function retireSessions(state: State, isOld: (time: number) => boolean): void {
  for (const folder of listFolder(join(state.dir, RECENT))) {
    const inSession = (name: string): string => join(SESSIONS, folder, name);
    const names = listFolder(join(state.dir, inSession('')));
    if (!names.every((name) => isOld(statOf(join(state.dir, inSession(name)))?.mtimeMs ?? 0))) continue;
    for (const name of names.filter((other) => !LASTING.includes(other))) discard(state, inSession(name));
    discard(state, join(RECENT, folder));
  }
}
