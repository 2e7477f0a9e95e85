import { Refusal } from '../../base/errors/errors.ts';
import { hasContent } from '../../base/repo/content-id.ts';
import { realEntry } from '../../base/repo/paths.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import { listed, shortId } from '../../base/text/printable.ts';
import { approvalStatusOf, checkPaths } from '../../judge/decision/approval-status.ts';
import { wayOut } from '../../judge/decision/messages.ts';
import { alreadyLanded, requireFresh, requireInside } from '../../record/approvals/submission.ts';
import { type Candidate, type CandidateFile, filesOf } from '../../record/model/candidate.ts';
import type { Context } from '../../record/model/context.ts';
import { transact } from './transaction.ts';

/** Refuses a candidate that `gate apply` could never write, whoever approves it. */
export function requireAppliable({ project }: Context, candidate: Candidate): void {
  for (const { path, binding } of filesOf(candidate)) {
    const absolute = absoluteOf(project, path);
    requireInside(project, path, absolute);
    if (realEntry(absolute) !== absolute)
      throw new Refusal(`${listed([path])} now lies behind a symlink`, 'Submit the change again.');
    if (binding === 'input')
      throw new Refusal(
        `only the host knows the exact bytes of ${listed([path])}`,
        'Have the agent send the same call again.',
      );
  }
}

/** Writes an approved candidate, byte for byte, and returns the files written. Files that have already landed are skipped. */
export function applyCandidate(context: Context, whole: Candidate): CandidateFile[] {
  const { project } = context;
  const id = shortId(whole.id);
  requireAppliable(context, whole);
  const changes = whole.changes.filter(
    ({ file }) => file.before === file.after || !hasContent(absoluteOf(project, file.path), file.after),
  );
  if (changes.length === 0) throw alreadyLanded(id);
  const candidate = { id: whole.id, changes };
  const files = filesOf(candidate);
  requireFresh(project, whole.id, files);

  const { approval, lapsed } = approvalStatusOf(context, candidate);
  if (!approval) {
    const blocked = checkPaths(context, candidate);
    if (blocked) throw new Refusal(blocked.reason, wayOut(blocked, whole.id));
    throw new Refusal(
      lapsed ? `HEAD has moved since candidate ${id} was approved` : `candidate ${id} is not approved`,
      `Run \`gate assess ${id}\`.`,
    );
  }
  // A mode is not part of a candidate's id, so it is taken from what was approved.
  const modes = new Map(approval.files.map(({ path, mode }) => [path, mode]));
  transact(
    project,
    changes.map(({ file: { path, before }, after }) => ({ path, before, after, mode: modes.get(path) })),
    { caller: context.caller, entry: { type: 'landed', id: whole.id, files, match: 'exact' } },
  );
  return files;
}
