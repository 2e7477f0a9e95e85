import { isAbsolute } from 'node:path';
import { InputError } from '../../base/errors/errors.ts';
import { lazy } from '../../base/memo.ts';
import { looksLikeOutput } from '../../base/repo/build-output.ts';
import { isSecretFile } from '../../base/repo/file-kind.ts';
import { type FilePatch, patchBetween, type TreeFile } from '../../base/repo/git/patch.ts';
import { readHead } from '../../base/repo/head.ts';
import type { Project } from '../../base/repo/project.ts';
import { listed } from '../../base/text/printable.ts';
import { openCalls } from '../../record/authorship/open-calls.ts';
import type { Checkpoint } from '../../record/checkpoint/checkpoint-log.ts';
import { chosenSession, type Elsewhere, workElsewhere } from '../../record/checkpoint/choose.ts';
import { lookerIn } from '../../record/checkpoint/contents.ts';
import { type FileHistory, fileHistories } from '../../record/checkpoint/file-history.ts';
import { checkpointOf } from '../../record/checkpoint/of-call.ts';
import { isCall, isOwn, numberedTurn, standingIn } from '../../record/checkpoint/turns.ts';
import { type FileState, isSameVersion, type Missing, Versions } from '../../record/checkpoint/versions.ts';
import { withoutChange } from '../../record/model/own-lines.ts';
import { readSession } from '../../record/session/session.ts';
import { isSelected } from '../rewind/selection.ts';

export interface DiffRequest {
  /** The start of a session's id. The last session to change a file, if not given. */
  session?: string;
  turn?: number;
  /** Patterns. Empty means every file. */
  paths: string[];
  /** The patch holds the bytes of binary files, as `git apply` needs. */
  binary?: boolean;
}

/** Why a changed file is only named. */
export const NOT_SHOWN = {
  secret: 'secret, so not shown',
  ignored: 'ignored by git (name one with --path to see it)',
  outside: 'outside this worktree (name one with --path to see it)',
  replaced: 'since put back, replaced, stashed or not checked out (--turn shows what the agent had done)',
  unsaved: 'too large to compare, or not saved',
  pruned: 'not shown, since the saved copies have been pruned',
};

export interface NamedFile extends Pick<FilePatch, 'path' | 'from' | 'change'> {
  why: keyof typeof NOT_SHOWN;
}

export interface SessionDiff {
  session: string;
  turn: number | null;
  /** Their patches are exact, so mask them before they are shown. */
  files: FilePatch[];
  named: NamedFile[];
  elsewhere: Elsewhere[];
  /** The calls that have not ended, whose changes are not in it yet. */
  running: string[];
}

type Sides = { before: FileState; after: FileState };

/** A path in a patch cannot be absolute. */
const inPatch = (path: string): string => path.replace(/^\//, '');

function nameOnly({ path, origin, stretches }: FileHistory, why: NamedFile['why']): NamedFile {
  const [isNew, isGone] = [stretches[0]?.before === null, stretches.at(-1)?.after === null];
  if (origin !== path && !isNew && !isGone) return { path, from: origin, change: 'renamed', why };
  return { path: isGone ? origin : path, change: isGone ? 'deleted' : isNew ? 'created' : 'modified', why };
}

function reasonToHide({ path, origin, stretches }: FileHistory, paths: string[]): NamedFile['why'] | undefined {
  const names = [path, origin];
  // git's own files can hold credentials, and git puts none of them in a patch.
  if (names.some((name) => isSecretFile(name) || /(^|\/)\.git(\/|$)/i.test(name))) return 'secret';
  if (names.some((name) => paths.includes(name))) return undefined;
  if (names.some(isAbsolute)) return 'outside';
  const isAside = stretches.every(({ steps }) =>
    steps.every(({ ignored, inferred }) => ignored && (inferred || looksLikeOutput(path))),
  );
  return isAside ? 'ignored' : undefined;
}

const hasNetChange = ({ path, origin, stretches }: FileHistory): boolean =>
  stretches.some(({ before, after, modes }) => before !== after || modes[0] !== modes[1]) ||
  (origin !== path && stretches[0]?.before !== null);

function sidesFrom(versions: Versions, history: FileHistory, after: FileState | Missing): Sides | Missing {
  if (typeof after === 'string') return after;
  const before = versions.takeBack(after, history, withoutChange);
  return typeof before === 'string' ? before : { before, after };
}

/** Makes the test of whether the session's change to a file can be missing here, and yet be kept in a commit or on its branch. */
function keptTest(project: Project, calls: Checkpoint[]): (path: string) => boolean {
  const last = calls.findLast(({ worktree, steps }) => worktree === project.worktree && steps.length > 0);
  if (!last || last.branch !== readHead(project).branch) return () => true;
  const changes = readSession(project.state, last.session)?.changes ?? [];
  const committed = new Set(changes.flatMap((change) => (change.committed ? change.path : [])));
  return (path) => committed.has(path);
}

function requireChanged({ paths, turn }: DiffRequest, histories: FileHistory[]): void {
  const unknown = paths.filter((pattern) => !histories.some((history) => isSelected([pattern], history)));
  if (unknown.length > 0)
    throw new InputError(
      `${turn === undefined ? 'the session has no change to' : `turn ${turn} did not change`} ${listed(unknown)}`,
      `\`gate diff --stat${turn === undefined ? '' : ` --turn ${turn}`}\` lists the files.`,
    );
}

/**
 * A turn is shown as it was made. A whole session is shown in the files as they are now, less what rewinds took back, so that the
 * patch fits whatever others have done to them since.
 */
export function sessionDiff(project: Project, request: DiffRequest): SessionDiff {
  const all = chosenSession(project, request.session);
  const turn = request.turn === undefined ? undefined : numberedTurn(all, request.turn);
  const calls = turn?.calls ?? all.filter(isCall).map(standingIn(all));
  const steps = calls.map((call) => (call.worktree === project.worktree ? call.steps.filter(isOwn) : []));
  const look = lookerIn(project.root);
  const every = fileHistories(steps, (path) => look(path) !== null);
  requireChanged(request, every);
  const histories = every.filter((history) => hasNetChange(history) && isSelected(request.paths, history));
  const versions = new Versions(project, histories);
  const isKept = lazy(() => keptTest(project, calls));

  function sidesOf(history: FileHistory): Sides | NamedFile['why'] {
    const { path, origin } = history;
    const asMade = (): Sides | Missing => sidesFrom(versions, history, versions.atEnd(history));
    if (turn) return asMade();
    const sides = sidesFrom(versions, history, versions.onDisk(path));
    if (typeof sides === 'string') return sides;
    const stands = !isSameVersion(sides.before, sides.after) || (origin !== path && sides.after.bytes !== null);
    return stands ? sides : isKept()(path) ? asMade() : 'replaced';
  }

  const named: NamedFile[] = [];
  const trees = { before: [] as TreeFile[], after: [] as TreeFile[] };
  for (const history of histories) {
    const sides = reasonToHide(history, request.paths) ?? sidesOf(history);
    if (typeof sides === 'string') {
      named.push(nameOnly(history, sides));
      continue;
    }
    for (const [side, name] of [
      ['before', history.origin],
      ['after', history.path],
    ] as const) {
      const { bytes, mode } = sides[side];
      if (bytes) trees[side].push({ path: inPatch(name), bytes, mode });
    }
  }
  const outside = new Map(request.paths.filter(isAbsolute).map((path) => [inPatch(path), path]));
  const files = patchBetween(trees.before, trees.after, request).map((file) => ({
    ...file,
    path: outside.get(file.path) ?? file.path,
  }));
  const session = all[0]?.session ?? request.session ?? '';
  const running = openCalls(project)
    .filter((call) => call.session === session && call.root === project.root && (!turn || call.turn === turn.id))
    .filter((call) => call.kind === 'command' && call.tree !== null)
    .map((call) => checkpointOf(project, call, []).label);
  return { session, turn: request.turn ?? null, files, named, elsewhere: workElsewhere(project, calls), running };
}
