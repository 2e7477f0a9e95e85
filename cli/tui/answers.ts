import { explainError, Refusal } from '../../gate/base/errors/errors.ts';
import { linkedRoots, openProject, type Project } from '../../gate/base/repo/project.ts';
import { count, listed, shortId, shortSession } from '../../gate/base/text/printable.ts';
import { localTime } from '../../gate/base/text/time.ts';
import { requireAppliable } from '../../gate/flows/apply/apply.ts';
import { listPending, type Pending } from '../../gate/flows/apply/pending.ts';
import { type Question, questionFor } from '../../gate/flows/apply/question.ts';
import { renderDiff } from '../../gate/record/approvals/render-diff.ts';
import type { Context } from '../../gate/record/model/context.ts';
import { mainRoot } from '../../hooks/protocol/installs.ts';
import { applyWatched } from '../actions/apply.ts';
import { writingContext } from '../common/context.ts';
import { diffLines, type Line, lines } from './lines.ts';

export type PersonAnswer = 'approve' | 'write' | 'always' | 'reject';

/** A hold as it is put to the person. */
export interface Sheet {
  hold: Pending;
  lines: Line[];
  /** The answers that can be given. */
  verdicts: PersonAnswer[];
}

export const sameHold = (a: Pending, b: Pending): boolean => a.id === b.id && a.worktree === b.worktree;

/** A hold is answered in its own worktree, whichever one the view was opened in. */
function contextFor(project: Project, { id, worktree }: Pending): Context {
  const roots = [project.root, mainRoot(project), ...linkedRoots(project)];
  const root = roots.find((folder) => openProject(folder).worktree === worktree);
  if (root) return writingContext(root);
  throw new Refusal(`${shortId(id)} is held in the worktree ${worktree}, which is gone`, 'The hold ends by itself.');
}

function problemOf(action: () => void): string | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    return explainError(error);
  }
}

function sheetOf(context: Context, hold: Pending, { text, candidate, check, always }: Question): Sheet {
  const problem = problemOf(check);
  const diff = candidate ? renderDiff(candidate) : '';
  const where = hold.worktree ? ` in the worktree ${hold.worktree}` : '';
  const what = candidate
    ? `changes ${count(hold.paths.length, 'file')}${where}: ${listed(hold.paths, 8)}`
    : `${hold.kind === 'command' ? 'runs a command' : 'loosens the policy'}${where}`;
  const from = hold.session ? `session ${shortSession(hold.session)}` : 'the terminal';
  const canWrite = candidate && !problemOf(() => requireAppliable(context, candidate));
  return {
    hold,
    lines: [
      ...lines(`${shortId(hold.id)} ${what}`, 'title'),
      ...(hold.at ? lines(`From ${from}, at ${localTime(Date.parse(hold.at))}`, 'quiet') : []),
      ...(problem ? lines(`It cannot be approved: ${problem}`, 'bad') : []),
      // Why it is held comes before the diff, which may be long.
      ...(candidate ? [...lines(text.slice(diff.length).trim(), 'warn'), ...lines(''), ...diffLines(diff)] : []),
      ...(hold.kind === 'policy' ? diffLines(text) : hold.kind === 'command' ? lines(text) : []),
    ],
    verdicts: [
      ...(problem
        ? []
        : (['approve', ...(canWrite ? ['write'] : []), ...(always ? ['always'] : [])] as PersonAnswer[])),
      ...(hold.kind === 'policy' ? [] : (['reject'] as const)),
    ],
  };
}

export function readSheet(project: Project, hold: Pending): Sheet {
  try {
    const context = contextFor(project, hold);
    return sheetOf(context, hold, questionFor(context, hold.id));
  } catch (error) {
    return {
      hold,
      lines: lines(`${shortId(hold.id)} cannot be answered: ${explainError(error)}`, 'bad'),
      verdicts: [],
    };
  }
}

/** Answers the hold on a sheet, by its whole id, and only if it still waits and still reads the same. Returns what was done. */
export function answerSheet(project: Project, shown: Sheet, verdict: PersonAnswer): string {
  const { hold } = shown;
  const id = shortId(hold.id);
  const context = contextFor(project, hold);
  if (!listPending(context).some((other) => sameHold(other, hold)))
    throw new Refusal(`${id} is no longer waiting`, 'Nothing was done.');
  const question = questionFor(context, hold.id);
  if (JSON.stringify(sheetOf(context, hold, question)) !== JSON.stringify(shown))
    throw new Refusal(`the facts about ${id} have changed`, 'Nothing was done: read it again.');
  if (verdict === 'reject') {
    question.reject();
    return `Rejected ${id}. It is denied for a day.`;
  }
  if (verdict === 'always' && question.always) {
    question.always.approve();
    return `Always allowed: ${question.always.covers}.`;
  }
  question.approve();
  if (verdict === 'write' && question.candidate)
    return `Approved ${id}, and wrote ${count(applyWatched(context, question.candidate).length, 'file')}.`;
  return `Approved ${id}. ${hold.kind === 'policy' ? 'It is now in force.' : 'Tell the agent to send it again.'}`;
}
