import { findPattern } from '../../base/repo/patterns.ts';
import { shortId } from '../../base/text/printable.ts';
import { readApprovals, updateApprovals } from '../../record/approvals/approval-store.ts';
import { settleApprovals } from '../../record/approvals/approvals.ts';
import { dropHold } from '../../record/approvals/holds.ts';
import { type CommandCall, keyOf, openCall } from '../../record/authorship/open-calls.ts';
import { addCheckpoint, type SavedStep } from '../../record/checkpoint/checkpoint-log.ts';
import { changesSince } from '../../record/checkpoint/compare.ts';
import { checkpointOf } from '../../record/checkpoint/of-call.ts';
import { takeSnapshot } from '../../record/checkpoint/take.ts';
import { record } from '../../record/ledger/ledger.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { type FileStep, type OwnStep, recordOwn } from '../../record/session/changes.ts';
import { recover } from '../apply/recover.ts';
import { attribute, type Owned } from './attribute.ts';
import type { CallEnding } from './call-ending.ts';
import { noteAskedCallRan } from './prompt-answer.ts';
import { relayAssess } from './relay.ts';
import { reviewCommand } from './review-command.ts';

const isNamed = ({ targets }: CommandCall, path: string): boolean => findPattern(targets, path) !== undefined;

/** Marks the steps that wrote assessed or approved bytes, as `gate apply` does, and spends those approvals. */
function withApprovals(context: SessionContext, call: CommandCall, steps: FileStep[], ran: boolean): OwnStep[] {
  const { project } = context;
  const approvals = readApprovals(project.state).approvals.filter(({ worktree }) => worktree === project.worktree);
  const own = steps.map(({ path, before, after }) => {
    const approval = approvals.find(({ files }) =>
      files.some(
        (file) =>
          file.path === path &&
          file.before === before &&
          file.after === after &&
          (!file.spent || file.spent.at >= call.at),
      ),
    );
    const named = isNamed(call, path);
    const approved = approval?.by === 'person' || (named && call.approval === 'person');
    const asked = named && ran && call.approval === 'asked';
    const assessed = call.assessed.some(([name, id]) => name === path && id === after);
    return { path, before, after, passed: approval !== undefined || approved || asked || assessed, approved };
  });
  settleApprovals(context, steps, keyOf(call));
  return own;
}

/** The steps that a rewind may undo. Uncommitted work that a reset or a forced switch overwrote is among them. */
function undoable(call: CommandCall, owned: Owned[]): SavedStep[] {
  const wasDirty = new Set(call.destructive ? call.tree?.dirty : []);
  return owned.flatMap(({ step: { arrived: _, ...step }, owner }): SavedStep[] => {
    if (owner === 'session' || (owner === 'baseline' && wasDirty.has(step.path)))
      return [{ ...step, owner: 'session' }];
    return owner === 'unattributed' ? [{ ...step, owner }] : [];
  });
}

/** From here on the person may be editing too, so only the files that the job names are put down to it. */
function followJob(context: SessionContext, call: CommandCall): void {
  const at = Date.now();
  const tree = takeSnapshot(
    context,
    call.targets.map((path) => ({ path, glob: /[*?[]/.test(path) })),
  );
  const narrowed = { writesAnywhere: false, movesBaseline: false, assess: [], lasting: [] };
  openCall(context.project.state, { ...call, ...narrowed, at, tree, background: true, returned: true });
}

/** Compares the tree with the checkpoint before a command, records whose each change is, and returns notes for the agent. */
export function settleCommand(
  context: SessionContext,
  call: CommandCall,
  { status, prompt, at, ranMs }: CallEnding,
): string[] {
  const { project } = context;
  const ran = status !== 'denied' && status !== 'unknown';
  const { subject } = call;
  if (call.approval === 'asked' && subject && ran)
    updateApprovals(project.state, (store) => dropHold(project, store, subject));
  if (status === 'denied') {
    settleApprovals(context, [], keyOf(call));
    record(project.state, { type: 'command-end', call: call.id, ran, changed: [] }, call.session);
    return [];
  }
  // A pid from inside a sandbox means nothing out here, but the end of the command that applied does.
  if (call.applies && status !== 'running') recover(project, () => true);
  const notes = call.assess.flatMap((request) => {
    const assessment = relayAssess(context, keyOf(call), { ...request, stdin: null }, call.at);
    return assessment ? [`gate: recorded the assessment of ${shortId(assessment.id)}: ${assessment.decision}.`] : [];
  });
  if (!call.tree) {
    if (call.lasting.length > 0) addCheckpoint(project.state, checkpointOf(project, call, []));
    if (ran) noteAskedCallRan(context, call, []);
    return notes;
  }

  const { steps, committed } = changesSince(project, call.tree, call.movesBaseline);
  const owned = attribute(
    context,
    call,
    { steps, committed },
    {
      from: ranMs === undefined ? 0 : Date.now() - ranMs,
      to: prompt ? Number.POSITIVE_INFINITY : (at ?? null),
    },
  );
  const saved = undoable(call, owned);
  if (!call.returned || saved.length > 0) addCheckpoint(project.state, checkpointOf(project, call, saved));
  const mine = owned
    .filter(({ step, owner }) => owner === 'session' && step.before !== step.after)
    .map(({ step }) => step);
  const own = withApprovals(context, call, mine, ran);
  // The review comes first, since rule 3 asks what the session had done before. The changes are recorded even if it fails.
  try {
    return own.length > 0 ? [...notes, ...reviewCommand(context, call, own)] : notes;
  } finally {
    recordOwn(context, own, committed);
    if (ran && !call.returned)
      noteAskedCallRan(
        context,
        call,
        own.filter(({ path }) => isNamed(call, path)),
      );
    record(
      project.state,
      {
        type: 'command-end',
        call: call.id,
        ran,
        changed: own.map(({ path }) => path),
        hashes: own.map(({ before, after }) => [before, after]),
      },
      call.session,
    );
    if (status === 'running' || (prompt && call.background)) followJob(context, call);
  }
}
