import { Refusal } from '../../base/errors/errors.ts';
import { readHead } from '../../base/repo/head.ts';
import { hashOf } from '../../base/state/hash.ts';
import { listed, oneLine, printable, shortId } from '../../base/text/printable.ts';
import { assess } from '../../judge/decision/assess.ts';
import { askingFiles, isPlainProceed } from '../../judge/decision/decide.ts';
import { factsForPerson, wayOut } from '../../judge/decision/messages.ts';
import { remember } from '../../record/approvals/always.ts';
import { type Hold, readApprovals, updateApprovals } from '../../record/approvals/approval-store.ts';
import { grant } from '../../record/approvals/approvals.ts';
import { candidateIds, expandId, loadCandidate } from '../../record/approvals/candidate-store.ts';
import { dropHold, reject } from '../../record/approvals/holds.ts';
import { renderDiff } from '../../record/approvals/render-diff.ts';
import { requireFresh, staleFiles } from '../../record/approvals/submission.ts';
import { recordVersion } from '../../record/authorship/authorship.ts';
import { record } from '../../record/ledger/ledger.ts';
import { type Candidate, filesOf } from '../../record/model/candidate.ts';
import type { Context } from '../../record/model/context.ts';
import type { StandingAnswer, Unapproved } from '../../record/model/policy.ts';
import { approveAssessed, holdOf, logAssessment } from '../obligations/submit.ts';
import { policyCandidate } from './pending.ts';

/** A question for the person: what to show them, and what each answer does. */
export interface Question {
  id: string;
  /** Safe to print. */
  text: string;
  /** Set when there are files to write. */
  candidate?: Candidate;
  /** Throws if it cannot be approved. */
  check(): void;
  approve(): void;
  /** If the answer can be remembered: what would then pass, in words, and the approval that does so. */
  always?: { covers: string; approve(): void };
  reject(): void;
}

const HELD_AS: Record<string, string> = {
  'protected.secret': 'a secret file',
  'criticality.c4': 'marked critical',
  'confirm.contract': 'relied on by other code',
};

/** What an answer for always lets through. */
export const coveredBy = ({ rule, paths, command }: Omit<StandingAnswer, 'id' | 'at'>): string =>
  command === undefined
    ? `changes to ${listed(paths, 8)}, although ${HELD_AS[rule] ?? rule}`
    : `$ ${oneLine(command)}, as long as its effects stay the same`;

function writeQuestion(context: Context, id: string): Question {
  const candidate = loadCandidate(context.project.state, id);
  const assessed = assess(context, candidate);
  const { assessment, evidence } = assessed;
  const { rule } = assessment;
  const paths = askingFiles(rule, evidence.files).map(({ path }) => path);
  function approve(): void {
    logAssessment(context, assessed);
    approveAssessed(context, assessed, 'person');
  }
  function approveAlways(): void {
    // A write that has landed, after a yes at the host's prompt, needs no approval of its own.
    if (staleFiles(context.project, filesOf(candidate)).length === 0) approve();
    remember(context, { id, rule, paths });
  }
  return {
    id,
    candidate,
    text: [
      renderDiff(candidate),
      isPlainProceed(assessment) ? 'Nothing holds this change.' : `Held: ${assessment.reason}.`,
      ...factsForPerson(assessment),
    ].join('\n'),
    check() {
      requireFresh(context.project, id, filesOf(candidate));
      if (assessment.decision === 'reject')
        throw new Refusal(`${assessment.reason}, which no approval overrides`, wayOut(assessment, id));
    },
    approve,
    always: paths.length > 0 ? { covers: coveredBy({ rule, paths }), approve: approveAlways } : undefined,
    reject: () => reject(context, holdOf(assessment)),
  };
}

function commandQuestion(context: Context, hold: Hold): Question {
  const { id, decision, rule, reason, command = '', key } = hold;
  const { project } = context;
  // It needs no single approval as well, which would outlast a withdrawal.
  function approveAlways(): void {
    remember(context, { id, rule, paths: [], command, key });
    updateApprovals(project.state, (store) => dropHold(project, store, id));
    record(project.state, { type: 'approval', id, by: 'person', head: readHead(project).commit });
  }
  return {
    id,
    text: `${printable(command).replace(/^/gm, '  $ ')}\n\nHeld: ${reason}.`,
    check() {},
    approve: () => grant(context, { id, by: 'person', decision, rule, expected_loss: 0, files: [] }),
    always: key ? { covers: coveredBy({ rule, paths: [], command }), approve: approveAlways } : undefined,
    reject: () => reject(context, hold),
  };
}

function policyQuestion(context: Context, change: Unapproved): Question {
  const { project } = context;
  const candidate = policyCandidate(context, change);
  return {
    id: candidate.id,
    text: `${renderDiff(candidate)}\nThis change is on disk but not in force. It ${change.ways.join('; ')}.`,
    check() {},
    approve() {
      recordVersion(project, change.path, null, {
        hash: hashOf(change.bytes),
        owner: 'unattributed',
        session: '',
        approved: true,
      });
      record(project.state, { type: 'approval', id: candidate.id, by: 'person', head: readHead(project).commit });
    },
    reject() {
      throw new Refusal(
        `the change to ${change.path} is on disk, though not in force`,
        'Put the file back as it was, and it will leave the list.',
      );
    },
  };
}

/** Finds what an id, or the start of one, stands for. */
export function questionFor(context: Context, prefix: string): Question {
  const { project, policy } = context;
  const { holds: waiting, allowed = [] } = readApprovals(project.state);
  const holds = [...waiting, ...allowed];
  const loosened = policy.unapproved.map((change) => policyQuestion(context, change));
  const id = expandId(prefix, [...loosened, ...holds].map((entry) => entry.id).concat(candidateIds(project.state)));
  const held = holds.filter((hold) => hold.id === id);
  const hold = held.find(({ worktree }) => worktree === project.worktree);
  if (!hold && held[0]) {
    const where = held[0].worktree ? `the worktree ${oneLine(held[0].worktree)}` : 'the main worktree';
    throw new Refusal(
      `${shortId(id)} is held in ${where}`,
      'Run the command there: `git worktree list` shows where it is.',
    );
  }
  return (
    loosened.find((question) => question.id === id) ??
    (hold?.kind === 'command' ? commandQuestion(context, hold) : writeQuestion(context, id))
  );
}
