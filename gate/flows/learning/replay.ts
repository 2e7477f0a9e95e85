import { join } from 'node:path';
import { Fault, InputError } from '../../base/errors/errors.ts';
import { loadBundle } from '../../base/loader/bundles.ts';
import { readHead } from '../../base/repo/head.ts';
import { statOf } from '../../base/state/disk.ts';
import { traitsOf } from '../../judge/decision/chances.ts';
import { gatherEvidence } from '../../judge/evidence/gather.ts';
import { isDerived } from '../../judge/scope/verify.ts';
import type { Candidate } from '../../record/model/candidate.ts';
import type { Context } from '../../record/model/context.ts';
import { type PastChange, pastChanges } from './history.ts';
import { addPastRow, readPastRows } from './past.ts';
import { fileCandidate, type Scratch, versionsOf, withScratch } from './scratch.ts';

export interface ReplayedHistory {
  /** The changes to TypeScript source in those commits: newly labelled, labelled before, and left out. */
  changes: number;
  labelled: number;
  known: number;
  left_out: { reason: string; changes: number }[];
  /** Of the newly labelled, those that broke another file. */
  broke: number;
  shallow: boolean;
}

const ABSENT = 'git does not have their files here, as in a partial clone';

function candidateOf({ context: { project } }: Scratch, change: PastChange): Candidate | null {
  const [before, after] = versionsOf(project.root, change);
  return before && after ? fileCandidate(project, change.path, before, after) : null;
}

/** Why the commit cannot be checked out, if it cannot. */
async function tryToEnter(scratch: Scratch, commit: string): Promise<string | undefined> {
  try {
    await scratch.enter(commit);
    return undefined;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return /unable to read|invalid object/.test(error.message) ? ABSENT : error.message;
  }
}

/**
 * Labels the changes of the last commits with the compiler, and keeps each with what gate would have foreseen. A row is stored
 * as soon as it is made, so a run that is cut short loses one at most, and the next takes up the rest.
 */
export async function replayHistory(
  context: Context,
  commits: number,
  onProgress?: (done: number, total: number) => void,
): Promise<ReplayedHistory> {
  const { project, policy } = context;
  if (!project.git || readHead(project).commit === null)
    throw new InputError('there are no commits here to learn from', 'Leave out --history.');
  const compiler = loadBundle<typeof import('./label.ts')>('compiler');
  if (!compiler) throw new Fault('the compiler is not installed beside gate', 'Install gate-hook again.');
  const changes = (await pastChanges(project.root, { commits })).filter(({ path }) => !isDerived(policy.config, path));
  const seen = new Set(readPastRows(project.state).keys());
  const counts = { changes: changes.length, labelled: 0, known: 0, broke: 0 };
  const reasons = new Map<string, number>();
  const leaveOut = (reason: string): unknown => reasons.set(reason, (reasons.get(reason) ?? 0) + 1);

  await withScratch(context, project.git, async (scratch) => {
    const label = compiler.labeller(project.root);
    for (const [index, change] of changes.entries()) {
      onProgress?.(index, changes.length);
      const candidate = candidateOf(scratch, change);
      if (candidate && seen.has(candidate.id)) {
        counts.known++;
        continue;
      }
      const failure =
        candidate?.changes.length === 0 ? 'only the mode changed' : await tryToEnter(scratch, change.parent);
      const { errors, unknown } = candidate && !failure ? label(change) : { errors: null, unknown: failure };
      const [file] = candidate && errors ? gatherEvidence(scratch.context, candidate, null).files : [];
      if (!candidate || !errors || !file) {
        leaveOut(unknown ?? ABSENT);
        continue;
      }
      const { commit, at } = change;
      addPastRow(project.state, { id: candidate.id, commit, at, file: traitsOf(file), broke: errors.length > 0 });
      seen.add(candidate.id);
      counts.labelled++;
      counts.broke += Number(errors.length > 0);
    }
  });
  const left_out = [...reasons].map(([reason, amount]) => ({ reason, changes: amount }));
  return { ...counts, left_out, shallow: statOf(join(project.git.commonDir, 'shallow')) !== null };
}
