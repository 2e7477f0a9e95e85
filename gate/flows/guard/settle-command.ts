import { findPattern } from '../../base/repo/patterns.ts';
import { shortId } from '../../base/text/printable.ts';
import { readApprovals } from '../../record/approvals/approval-store.ts';
import { settleApprovals } from '../../record/approvals/approvals.ts';
import { closeAllowed } from '../../record/approvals/holds.ts';
import { recordedVersion, recordVersion } from '../../record/authorship/authorship.ts';
import { type CommandCall, keyOf, openCall, type Snapshot } from '../../record/authorship/open-calls.ts';
import { addCheckpoint, type SavedStep } from '../../record/checkpoint/checkpoint-log.ts';
import { changesSince, type SnapshotStep } from '../../record/checkpoint/compare.ts';
import { checkpointOf } from '../../record/checkpoint/of-call.ts';
import { saveFirst } from '../../record/checkpoint/receipt.ts';
import { takeSnapshot } from '../../record/checkpoint/take.ts';
import { record } from '../../record/ledger/ledger.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { policyPath } from '../../record/policy/files.ts';
import { type FileStep, type OwnStep, recordOwn } from '../../record/session/changes.ts';
import { ensureSession } from '../../record/session/session.ts';
import { recover } from '../apply/recover.ts';
import { answersFor, attribute, type Owned } from './attribute.ts';
import type { CallEnding } from './call-ending.ts';
import { noteLosses } from './note-losses.ts';
import { noteAskedCallRan } from './prompt-answer.ts';
import { relayAssess } from './relay.ts';
import { reviewCommand } from './review-command.ts';

/** Each takes a file in the state folder, and a build can write thousands. */
const MAX_REMEMBERED = 200;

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
    return {
      path,
      before,
      after,
      passed: approval !== undefined || approved || asked || assessed,
      approved,
      inferred: !answersFor(call, path),
    };
  });
  settleApprovals(context, steps, keyOf(call));
  return own;
}

/** A call that ran alongside may have recorded a change to the same file. The command's own step starts where that one ended. */
function afterParallelCalls(context: SessionContext, call: CommandCall, steps: OwnStep[]): OwnStep[] {
  const changes = steps.length > 0 ? ensureSession(context).changes.filter(({ root }) => root === call.root) : [];
  const latest = new Map(changes.map((change) => [change.path, change.steps.at(-1)?.after]));
  return steps.map((step) => {
    const before = latest.get(step.path);
    if (before === undefined || before === step.before) return step;
    return (recordedVersion(context.project, step.path, before)?.at ?? 0) >= call.at ? { ...step, before } : step;
  });
}

const dirtyIn = ({ dirty, loose }: Snapshot): string[] => [
  ...dirty,
  ...(loose?.nested.flatMap(({ path, tree }) => dirtyIn(tree).map((inner) => `${path}/${inner}`)) ?? []),
];

/** The steps that a rewind may undo. What git overwrote and does not have is among them: uncommitted work, and ignored files. */
function undoable(call: CommandCall, owned: Owned[]): SavedStep[] {
  const wasDirty = new Set(call.destructive && call.tree ? dirtyIn(call.tree) : []);
  return owned.flatMap(({ step: { arrived, ...step }, owner }): SavedStep[] => {
    if (owner === 'baseline')
      return wasDirty.has(step.path) || step.ignored
        ? [{ ...step, owner: 'session', arrived: arrived || undefined }]
        : [];
    if (owner === 'session') return [{ ...step, owner, inferred: answersFor(call, step.path) ? undefined : true }];
    return owner === 'unattributed' ? [{ ...step, owner }] : [];
  });
}

/** From here on the person may be editing too, so only the files that the job names are put down to it. */
function followJob(context: SessionContext, call: CommandCall): void {
  const at = Date.now();
  const named = call.targets.filter((path) => !/[*?[]/.test(path));
  const tree = takeSnapshot(context, { receipt: saveFirst(context, [], named) });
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
  if (call.approval === 'asked' && subject && ran) closeAllowed(project, subject);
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

  const { steps, committed, gone } = changesSince(project, call.tree, call.movesBaseline);
  const owned = attribute(
    context,
    call,
    { steps, committed },
    {
      from: ranMs === undefined ? 0 : Date.now() - ranMs,
      to: prompt ? Number.POSITIVE_INFINITY : (at ?? null),
    },
  );
  const checkpoint = checkpointOf(project, call, undoable(call, owned));
  if (!call.returned || checkpoint.steps.length > 0) addCheckpoint(project.state, checkpoint);
  noteLosses(context, call, checkpoint, gone);
  const mine = owned.flatMap(({ step, owner }) => (owner === 'session' && step.before !== step.after ? step : []));
  // What a program does to ignored files can be rewound, but is no part of the session's change to the project.
  const isAside = ({ path, ignored }: SnapshotStep): boolean =>
    ignored === true && !answersFor(call, path) && !policyPath(path);
  const aside = mine.filter(isAside);
  for (const { path, before, after: hash } of aside.length > MAX_REMEMBERED ? [] : aside)
    recordVersion(project, path, before, {
      hash,
      owner: 'session',
      session: call.session,
      approved: false,
      inferred: true,
    });
  const own = withApprovals(
    context,
    call,
    mine.filter((step) => !isAside(step)),
    ran,
  );
  // The review comes first, since rule 3 asks what the session had done before. The changes are recorded even if it fails.
  try {
    return own.length > 0 ? [...notes, ...reviewCommand(context, call, own)] : notes;
  } finally {
    recordOwn(context, afterParallelCalls(context, call, own), committed);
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
