import { explainError } from '../../base/errors/errors.ts';
import { cached } from '../../base/memo.ts';
import type { FilePatch } from '../../base/repo/git/patch.ts';
import { findPattern, literalFolder } from '../../base/repo/patterns.ts';
import { count, listed } from '../../base/text/printable.ts';
import { openCalls } from '../../record/authorship/open-calls.ts';
import { sessionCheckpoints } from '../../record/checkpoint/checkpoint-log.ts';
import { describeElsewhere } from '../../record/checkpoint/choose.ts';
import { isCall, isOwn } from '../../record/checkpoint/turns.ts';
import { type NamedFile, type SessionDiff, sessionDiff } from '../diff/diff.ts';
import { listTurns, type TurnSummary } from '../rewind/list.ts';
import { patchBody } from './patch-body.ts';
import { contextOf, type ViewSource } from './source.ts';
import type { Undo } from './undo.ts';

/** A whole session's diff is of the files as they are now, which the person can change without gate's knowing. */
const DISK_AGE_MS = 2000;
/** All else changes without a record only when it is pruned. */
const STORED_AGE_MS = 60_000;
/** What is slow to make is made again for no more than a tenth of the time. */
const REST_PER_MS = 9;
const MAX_KEPT = 40;

export interface ReviewTurn extends Pick<TurnSummary, 'number' | 'at' | 'prompt' | 'changed' | 'rewound'> {
  /** Its work in other worktrees, in words. */
  elsewhere: string[];
  /** None if nothing of it is left to take back here. */
  undo?: Undo;
}

export interface SessionTurns {
  /** Oldest first. */
  turns: ReviewTurn[];
  /** Takes back all of them. */
  undo?: Undo;
  /** Why they cannot be read. */
  problem?: string;
}

export interface ReviewFile extends Pick<FilePatch, 'path' | 'from' | 'change'> {
  /** None for a file that is binary, or only named. */
  lines?: Pick<FilePatch, 'added' | 'removed'>;
  /** Why it has no lines, in a word. */
  mark?: string;
  /** The turns whose change to it is shown. */
  turns: number[];
  rewound: boolean;
  undo?: Undo;
  /** Its diff, or the reason that there is none. */
  body(): string[];
}

interface Kept {
  stamp: unknown;
  until: number;
  value: unknown;
}

const kept = new WeakMap<ViewSource, Map<string, Kept>>();

/** What was made for a session stands until that has a new record, or has become too old. */
function keptFor<T>(source: ViewSource, session: string, what: string, age: number, make: () => T): T {
  const all = cached(kept, source, () => new Map<string, Kept>());
  const [key, stamp, start] = [`${what} ${session}`, source.ledger.sessions.get(session)?.at(-1), Date.now()];
  const last = all.get(key);
  if (last && last.stamp === stamp && start < last.until) return last.value as T;
  const value = make();
  all.delete(key);
  all.set(key, { stamp, value, until: Date.now() + Math.max(age, REST_PER_MS * (Date.now() - start)) });
  for (const old of [...all.keys()].slice(0, -MAX_KEPT)) all.delete(old);
  return value;
}

const standingIn = ({ changed, rewound }: Pick<ReviewTurn, 'changed' | 'rewound'>): string[] => {
  const gone = new Set(rewound);
  return changed.filter((path) => !gone.has(path));
};

const turnsText = (numbers: number[]): string =>
  numbers.length === 1 ? `turn ${numbers[0]}` : `turns ${listed(numbers.map(String), 6)}`;

function readTurns(source: ViewSource, session: string): SessionTurns {
  const { project, copy } = source;
  const all = listTurns(contextOf(source), session);
  const lastTurns = new Map(all.flatMap((turn) => standingIn(turn).map((path) => [path, turn.number])));
  const turns = all.map(({ number, at, prompt, changed, rewound, elsewhere }) => {
    const paths = standingIn({ changed, rewound });
    const [files, shared] = [paths.length, paths.filter((path) => lastTurns.get(path) !== number).length];
    const caveat = shared > 0 ? `, except where later turns conflict (they changed ${shared})` : '';
    const label = `Takes back turn ${number} in ${count(files, 'file')}${caveat}`;
    return {
      ...{ number, at, prompt, changed, rewound },
      elsewhere: elsewhere.map((work) => describeElsewhere(work, `gate diff ${session.slice(0, 13)} --turn ${number}`)),
      undo: files > 0 && !copy ? { session, turn: number, paths: [], label } : undefined,
    };
  });
  const left = turns.filter(({ undo }) => undo);
  if (left.length < 2) return { turns, undo: left[0]?.undo };
  const first = sessionCheckpoints(project.state, session).find(
    (call) => isCall(call) && call.worktree === project.worktree && call.steps.some(isOwn),
  );
  const files = new Set(left.flatMap(standingIn)).size;
  const label = `Takes back ${turnsText(left.map(({ number }) => number))} in ${count(files, 'file')}`;
  return { turns, undo: first && { session, checkpoint: first.id, paths: [], label } };
}

/** The turns in which a session changed files, each with the rewind that takes it back. */
export function sessionTurns(source: ViewSource, session: string): SessionTurns {
  try {
    return keptFor(source, session, 'turns', STORED_AGE_MS, () => readTurns(source, session));
  } catch (error) {
    return { turns: [], problem: explainError(error) };
  }
}

const UNSHOWN: Record<NamedFile['why'], { mark: string; reason: string }> = {
  secret: { mark: 'secret', reason: 'The contents of a secret file are not shown.' },
  ignored: { mark: 'ignored', reason: 'git ignores it. To see it, name it with gate diff --path.' },
  outside: { mark: 'outside', reason: 'It is outside this worktree. To see it, name it with gate diff --path.' },
  replaced: {
    mark: 'replaced',
    reason: 'Someone else has put it back or replaced it. Its turn shows what the agent did.',
  },
  unsaved: { mark: 'not saved', reason: 'It is too large to compare, or was not saved.' },
  pruned: { mark: 'pruned', reason: 'Its saved copies have been pruned.' },
};

function contentsOf({ files, named }: SessionDiff): Omit<ReviewFile, 'turns' | 'rewound'>[] {
  return [
    ...files.map((file) => {
      const { path, from, change, added, removed, binary } = file;
      return {
        path,
        from,
        change,
        ...(binary ? { mark: 'binary' } : { lines: { added, removed } }),
        body: () => patchBody(file),
      };
    }),
    ...named.map(({ why, ...file }) => ({
      ...file,
      mark: UNSHOWN[why].mark,
      body: () => [UNSHOWN[why].reason],
    })),
  ].sort((a, b) => (a.path < b.path ? -1 : 1));
}

function readFiles(source: ViewSource, session: string, turn?: number): ReviewFile[] {
  const { turns, undo: whole } = sessionTurns(source, session);
  if (turns.length === 0 && turn === undefined) return [];
  const contents = contentsOf(sessionDiff(source.project, { session, turn, paths: [] }));
  const standing = turns
    .filter(({ number }) => turn === undefined || number === turn)
    .map((one) => ({ ...one, paths: new Set(standingIn(one)) }));
  const later = turns
    .filter(({ number }) => turn !== undefined && number > turn)
    .map((one) => new Set(standingIn(one)));
  return contents.map((file) => {
    const paths = [file.from ?? [], file.path].flat();
    const own = standing.filter((one) => paths.some((path) => one.paths.has(path)));
    const numbers = own.map(({ number }) => number);
    // A name such as `[id].tsx` is also a pattern.
    const others = paths.some((path) => literalFolder(path) !== path)
      ? contents.filter((other) => other !== file && findPattern(paths, other.path)).map(({ path }) => path)
      : [];
    const also = others.length > 0 ? `, and to ${listed(others)}, which its name matches` : '';
    const base = own.length > 1 ? whole : own[0]?.undo;
    const isChangedLater = later.some((one) => paths.some((path) => one.has(path)));
    const label = `Takes back what ${turnsText(numbers)} did to this file${also}${isChangedLater ? ', unless a later turn conflicts' : ''}`;
    const undo = base && file.mark !== UNSHOWN.replaced.mark ? { ...base, paths, label } : undefined;
    return { ...file, turns: numbers, rewound: own.length === 0, undo };
  });
}

/** What a session changed in this worktree, or one turn of it did, as `gate diff` has it. */
export function changedFiles(
  source: ViewSource,
  session: string,
  turn?: number,
): { files: ReviewFile[]; problem?: string } {
  const { problem } = sessionTurns(source, session);
  if (problem) return { files: [], problem };
  try {
    return {
      files: keptFor(source, session, `files ${turn}`, turn === undefined ? DISK_AGE_MS : STORED_AGE_MS, () =>
        readFiles(source, session, turn),
      ),
    };
  } catch (error) {
    return { files: [], problem: explainError(error) };
  }
}

/** The commands whose changes are in no diff yet. A host sends no event for one that is interrupted, and a view settles nothing. */
export function unendedNotes({ project }: ViewSource, session: string): string[] {
  try {
    return openCalls(project).flatMap((call) =>
      call.kind === 'command' && call.tree && call.session === session && call.root === project.root
        ? `Not ended, so its changes are not here yet: $ ${call.label}. If it was interrupted, gate diff brings them in.`
        : [],
    );
  } catch (error) {
    return [explainError(error)];
  }
}
