import { openProject } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { listed } from '../../base/text/printable.ts';
import { findResult } from '../../judge/transcript/find-result.ts';
import { updateApprovals } from '../../record/approvals/approval-store.ts';
import {
  type AwaitedAnswer,
  awaitAnswer,
  awaitedAnswers,
  stopAwaiting,
} from '../../record/approvals/awaited-answers.ts';
import { dropHold } from '../../record/approvals/holds.ts';
import { recordVersion } from '../../record/authorship/authorship.ts';
import type { OpenCall } from '../../record/authorship/open-calls.ts';
import { record } from '../../record/ledger/ledger.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { finding, isKind } from '../../record/model/finding.ts';
import type { FileStep } from '../../record/session/changes.ts';
import { addFindings, type Session } from '../../record/session/session.ts';

// That a held call ran does not prove a yes: another hook, or a mode, can answer the host's prompt. The transcript says who did,
// but only after the hook that follows the call has ended.

/** A host that keeps no transcript, or names nobody in it, is taken at its word: it was asked only in a mode that prompts. */
function whoAllowed({ hosts }: SessionContext, { transcript, call }: AwaitedAnswer): 'person' | 'host' | null {
  if (!transcript || !statOf(transcript)?.size) return 'person';
  const result = findResult(hosts.transcripts, transcript, call);
  return result ? (result.decidedBy ?? 'person') : null;
}

function recordAnswer(context: SessionContext, { root, subject, label, steps }: AwaitedAnswer, by: string): void {
  const { session } = context.caller;
  const { state } = context.project;
  if (by !== 'person') {
    addFindings(context, [finding('hold overridden', `${label} ran, and no person allowed it`, { key: subject })]);
    return;
  }
  record(state, { type: 'approval', id: subject, by, head: null }, session);
  const project = root === context.project.root ? context.project : statOf(root) && openProject(root, state.dry);
  if (!project) return;
  for (const { path, before, after } of steps)
    recordVersion(project, path, before, { hash: after, owner: 'session', session, approved: true });
}

/** For a call that was put to the person and then ran. `steps` are the writes that a yes approves. */
export function noteAskedCallRan(context: SessionContext, call: OpenCall, steps: FileStep[]): void {
  const { id, transcript, root, subject } = call;
  if (call.approval !== 'asked' || !subject) return;
  const label = call.kind === 'command' ? call.label : `a write of ${listed(call.files.map(({ path }) => path))}`;
  const written = steps.map(({ path, before, after }) => ({ path, before, after }));
  const entry = { call: id, transcript, root, subject, label, steps: written };
  const by = whoAllowed(context, entry);
  if (by) recordAnswer(context, entry, by);
  else awaitAnswer(context.project.state, call.session, entry);
}

/** Records the answers that the transcript has gained. */
export function readAnswers(context: SessionContext): void {
  const { project, caller } = context;
  for (const entry of awaitedAnswers(project.state, caller.session)) {
    const by = whoAllowed(context, entry);
    if (by && stopAwaiting(project.state, caller.session, entry.call)) recordAnswer(context, entry, by);
  }
}

/** A no is about this one call: sent again, it is asked again, since the person may have changed their mind. */
export function closeDeclined({ project }: SessionContext, { subject, session }: OpenCall): void {
  if (!subject) return;
  updateApprovals(project.state, (store) => dropHold(project, store, subject));
  record(project.state, { type: 'rejection', id: subject }, session);
}

/** Once something other than a person has answered a prompt, the session's holds no longer go to one. */
export const promptsReachPerson = ({ findings }: Session): boolean =>
  !findings.some((found) => isKind(found, 'hold overridden'));
