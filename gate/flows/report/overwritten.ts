import { isAbsolute, join } from 'node:path';
import { looksLikeOutput } from '../../base/repo/build-output.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { readObjects } from '../../base/repo/git/objects.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import { statOf } from '../../base/state/disk.ts';
import { count } from '../../base/text/printable.ts';
import { shellWord } from '../../base/text/quote.ts';
import { lostLines, tokenLines, without } from '../../judge/command/lost-lines.ts';
import { isPersons } from '../../judge/command/persons-work.ts';
import { isDerived } from '../../judge/scope/verify.ts';
import {
  type Checkpoint,
  checkpointId,
  recentCheckpoints,
  type SavedStep,
  sessionCheckpoints,
} from '../../record/checkpoint/checkpoint-log.ts';
import type { Context } from '../../record/model/context.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import type { Session } from '../../record/session/session.ts';

const MAX_BYTES = 2 ** 20;
/** Each may cost a call of git, which a Stop has only so much time for. */
const MAX_STEPS = 200;

function linesOf({ state }: Project, id: string | null | undefined): string[] {
  const bytes = id ? readBlob(state, id) : null;
  return tokenLines(bytes && bytes.length <= MAX_BYTES ? bytes : null);
}

const addedBy = (project: Project, { before, after }: Pick<SavedStep, 'before' | 'after'>): string[] =>
  without(linesOf(project, after), linesOf(project, before));

/** The lines that agents had written into a file by the time of a checkpoint, in this session or an earlier one. */
function agentsLines(project: Project, all: Checkpoint[], { at }: Checkpoint, path: string): string[] {
  return all
    .filter((other) => other.at < at && other.worktree === project.worktree)
    .filter(({ reason }) => reason === 'write' || reason === 'command')
    .flatMap(({ steps }) => steps.filter((step) => step.path === path && step.owner === 'session'))
    .flatMap((step) => addedBy(project, step));
}

/** Makes the function that counts the lines of the person's that a step took away, and that have not come back. */
function counter(project: Project, session: Session): (checkpoint: Checkpoint, step: SavedStep) => number {
  let recent: Checkpoint[] | undefined;
  let written: { path: string; lines: string[] }[] | undefined;
  return (checkpoint, { path, before: id, after: result }) => {
    const bytes = id === null ? null : readBlob(project.state, id);
    if (!bytes || bytes.length > MAX_BYTES) return 0;
    const before = tokenLines(bytes);
    const file = join(project.root, path);
    const after = [
      ...linesOf(project, result),
      ...((statOf(file)?.size ?? 0) > MAX_BYTES ? [] : tokenLines(entryBytes(file))),
    ];
    if (without(before, after).length === 0 || !isPersons(project, path, bytes)) return 0;
    const committed = checkpoint.head ? tokenLines(readObjects(project.root, [`${checkpoint.head}:${path}`])[0]) : [];
    if (without(before, after, committed).length === 0) return 0;

    recent ??= recentCheckpoints(project.state);
    written ??= session.changes.map((change) => ({
      path: change.path,
      lines: change.steps.flatMap((step) => addedBy(project, step)),
    }));
    const theirs = without(before, committed, agentsLines(project, recent, checkpoint, path));
    const elsewhere = written.flatMap((other) => (other.path === path ? [] : other.lines));
    return lostLines({ committed, before, after, theirs, elsewhere });
  };
}

/** The files that lost the person's uncommitted lines to a call that replaced them whole. `replacers` gives such calls' ids. */
export function overwrittenWork(
  { project, policy }: Context,
  session: Session,
  replacers: (path: string) => string[],
): Finding[] {
  const mayHoldWork = ({ path, before, owner }: SavedStep): boolean =>
    owner === 'session' &&
    before !== null &&
    !isAbsolute(path) &&
    !looksLikeOutput(path) &&
    !isDerived(policy.config, path);
  const replaced = sessionCheckpoints(project.state, session.id)
    .filter(({ worktree }) => worktree === project.worktree)
    .flatMap((checkpoint) => checkpoint.steps.map((step) => ({ checkpoint, step })))
    .filter(({ step }) => replacers(step.path).length > 0 && mayHoldWork(step));
  const lostBy = counter(project, session);
  return replaced.slice(-MAX_STEPS).flatMap(({ checkpoint, step }) => {
    const { id, at } = checkpoint;
    if (!replacers(step.path).some((call) => checkpointId(session.id, call, at) === id)) return [];
    const lost = lostBy(checkpoint, step);
    if (lost === 0) return [];
    const { path } = step;
    const text = `${path} lost ${count(lost, 'uncommitted line')} of yours: gate rewind ${id} --path ${shellWord(path)}`;
    return [finding('work overwritten', text, { key: `${path}:${id}`, path })];
  });
}
