import { sum } from '../../../math/sum.ts';
import { count } from '../../base/text/printable.ts';
import type { Report } from '../report/report.ts';
import { changedFiles, type ReviewFile, type ReviewTurn, sessionTurns, unendedNotes } from './review.ts';
import type { ViewSource } from './source.ts';
import type { Undo } from './undo.ts';

const LISTED_FILES = 25;
/** A generated file can have more lines than a page should, and so can many files together. */
const MAX_FILE_LINES = 2000;
const MAX_LINES = 20_000;

export interface ChangesRequest {
  turn?: number;
  /** The files whose diffs are open. With `all`, those whose diffs are not. */
  files?: string[];
  all?: boolean;
  /** How many files to list. */
  listed?: number;
}

export interface ShownFile extends Omit<ReviewFile, 'body'> {
  /** Only if it is open. */
  diff?: string[];
}

export interface ShownTurn extends Omit<ReviewTurn, 'changed' | 'rewound'> {
  files: number;
  rewound: number;
}

/** The part of a session's page that is about its files. */
export interface SessionChanges {
  turns: ShownTurn[];
  undo?: Undo;
  files: ShownFile[];
  total: { files: number; added: number; removed: number };
  notes: string[];
  problem?: string;
}

/** The report also knows of files that have no checkpoint here. */
function withoutDiff(report: Report | null, files: ReviewFile[], turns: ReviewTurn[]): ReviewFile[] {
  const known = new Set([...files.map(({ path }) => path), ...turns.flatMap(({ changed }) => changed)]);
  const body = (): string[] => [
    'gate has no diff of it here: it was changed in another worktree or while gate was not watching, or its checkpoint is gone.',
  ];
  return (report?.files ?? [])
    .filter(({ path }) => !known.has(path))
    .map(({ path, change, added, removed }) => ({
      path,
      change,
      lines: { added, removed },
      turns: [],
      rewound: false,
      body,
    }));
}

export function sessionChanges(
  source: ViewSource,
  session: string,
  report: Report | null,
  { turn, files: named = [], all = false, listed = LISTED_FILES }: ChangesRequest,
): SessionChanges {
  const { turns, undo } = sessionTurns(source, session);
  const { files: found, problem } = changedFiles(source, session, turn);
  const files = turn === undefined ? [...found, ...withoutDiff(report, found, turns)] : found;
  let room = MAX_LINES;
  function diffOf({ body }: ReviewFile): string[] {
    if (room <= 0) return ['Too much is open. Close some files to see this one.'];
    const lines = body();
    const rest = lines.length - MAX_FILE_LINES;
    room -= Math.min(lines.length, MAX_FILE_LINES);
    return rest > 0
      ? [...lines.slice(0, MAX_FILE_LINES), `${count(rest, 'more line')}: gate diff shows them all.`]
      : lines;
  }
  return {
    turns: turns.map(({ changed, rewound, ...rest }) => ({ ...rest, files: changed.length, rewound: rewound.length })),
    undo,
    files: files
      .filter(({ path }, index) => index < listed || named.includes(path))
      .map((file) => {
        const { body: _, ...rest } = file;
        return { ...rest, diff: all === named.includes(file.path) ? undefined : diffOf(file) };
      }),
    total: {
      files: files.length,
      added: sum(files.map(({ lines }) => lines?.added ?? 0)),
      removed: sum(files.map(({ lines }) => lines?.removed ?? 0)),
    },
    notes: unendedNotes(source, session),
    problem,
  };
}
