import { InputError, Refusal } from '../../base/errors/errors.ts';
import { hasContent } from '../../base/repo/content-id.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import type { State } from '../../base/state/state.ts';
import { shortId } from '../../base/text/printable.ts';
import { expandId } from '../../record/approvals/candidate-store.ts';
import { record } from '../../record/ledger/ledger.ts';
import type { Context } from '../../record/model/context.ts';
import type { Labels, Outcome, Status } from '../../record/model/outcome.ts';
import { type Case, readExperience } from './experience.ts';
import { addLesson } from './lessons.ts';

const MAX_LESSON_LENGTH = 1000;
export const FIND_AN_ID = '`gate log` lists what was assessed.';

interface StatedOutcome {
  /** A candidate's id, or the start of one. */
  id: string;
  status: Status;
  labels?: Labels;
  lesson?: string;
  source: 'person' | 'agent';
}

interface RecordedOutcome extends Outcome {
  id: string;
  landed: boolean;
  /** Whether `gate learn` will use its labels. */
  trains: boolean;
}

export function findCase(state: State, prefix: string): Case {
  const { cases } = readExperience(state);
  return cases.get(expandId(prefix, [...cases.keys()], FIND_AN_ID)) as Case;
}

/** A status says whether a candidate that landed was a success, unless a label does. */
function withSuccess(status: Status, labels: Labels, landed: boolean): Labels {
  if (!landed || status === 'skipped' || labels.success !== undefined) return labels;
  return { ...labels, success: status === 'completed' && !Object.values(labels).includes(true) };
}

/** Records what someone says became of an assessed candidate. */
export function recordOutcome({ project, caller }: Context, stated: StatedOutcome): RecordedOutcome {
  const { status, source, labels: given = {} } = stated;
  const lesson = stated.lesson?.trim();
  if (lesson === '' || (lesson?.length ?? 0) > MAX_LESSON_LENGTH)
    throw new InputError(`the lesson has ${lesson?.length} characters`, `Give it 1 to ${MAX_LESSON_LENGTH}.`);
  if (given.success && status !== 'completed')
    throw new InputError(`a candidate that was ${status} is no success`, 'Leave out that label, or say completed.');
  const { id, files, symbols, landed: seen } = findCase(project.state, stated.id);
  // The person may have made the change by hand, or with git.
  const landed = seen || files.every(({ path, after }) => hasContent(absoluteOf(project, path), after));
  if (status === 'completed' && !landed)
    throw new Refusal(
      `candidate ${shortId(id)} never landed, so it cannot be completed`,
      'Apply it first, or record it as skipped or rejected.',
    );
  const outcome = { source, status, labels: withSuccess(status, given, landed), lesson };
  record(project.state, { type: 'outcome', id, landed, ...outcome }, caller?.session);
  if (lesson) {
    const paths = files.map(({ path }) => path);
    addLesson(project.state, { id, at: new Date().toISOString(), source, status, text: lesson, paths, symbols });
  }
  return { id, landed, ...outcome, trains: source === 'person' && landed && Object.keys(outcome.labels).length > 0 };
}
