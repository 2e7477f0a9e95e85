import { isAbsolute } from 'node:path';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { absoluteOf, nameOf, placeOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { contentsOf } from '../../base/repo/walk.ts';
import { saveBlob } from '../../base/state/blobs.ts';
import { statOf } from '../../base/state/disk.ts';
import { hashOf } from '../../base/state/hash.ts';
import { withLf } from '../../base/text/decode.ts';
import { listed } from '../../base/text/printable.ts';
import { settleApprovals } from '../../record/approvals/approvals.ts';
import { keyOf, type WriteCall } from '../../record/authorship/open-calls.ts';
import { addCheckpoint, type SavedStep } from '../../record/checkpoint/checkpoint-log.ts';
import { rebuiltTest } from '../../record/checkpoint/loose-files.ts';
import { checkpointOf } from '../../record/checkpoint/of-call.ts';
import { record } from '../../record/ledger/ledger.ts';
import type { CandidateFile } from '../../record/model/candidate.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { finding } from '../../record/model/finding.ts';
import { policyPath } from '../../record/policy/files.ts';
import { type FileStep, recordOwn } from '../../record/session/changes.ts';
import { keepNotes } from '../../record/session/kept-notes.ts';
import { addFindings } from '../../record/session/session.ts';
import { resolvesConflict } from './attribute.ts';
import type { CallEnding } from './call-ending.ts';
import { noteAskedCallRan } from './prompt-answer.ts';
import { assessLanded } from './review-command.ts';

interface Found {
  file: CandidateFile;
  bytes: Buffer | null;
  hash: string | null;
  /** The disk has what was predicted. */
  expected: boolean;
}

function look(project: Project, file: CandidateFile): Found {
  const bytes = entryBytes(absoluteOf(project, file.path));
  const hash = hashOf(bytes);
  const sameLines = (): boolean =>
    file.binding === 'line-ends' && hashOf(bytes && withLf(bytes)) === (file.after_lf ?? file.after);
  return { file, bytes, hash, expected: file.binding !== 'input' && (hash === file.after || sameLines()) };
}

export const hasLanded = (project: Project, call: WriteCall): boolean =>
  call.files.every((file) => look(project, file).expected);

/** A write in place changes a file under all of its names. These are its others in the project. */
function otherNames(project: Project, path: string): string[] {
  const { ino, nlink = 1 } = statOf(absoluteOf(project, path)) ?? {};
  const files = nlink > 1 ? contentsOf([project.root], rebuiltTest(project)).files : [];
  return files
    .flatMap((file) => (statOf(file)?.ino === ino ? nameOf(project, file) : []))
    .filter((name) => name !== path);
}

/** A structured write saves only its targets. */
function checkpointWrite(context: SessionContext, call: WriteCall, steps: FileStep[]): void {
  const { project } = context;
  if (steps.length === 0) return;
  const saved = steps
    .filter(({ path }) => placeOf(context, path).zone !== 'scratch')
    .map(({ path, before, after }): SavedStep => {
      const modeBefore = call.modes[call.files.findIndex((file) => file.path === path)] ?? 0;
      return {
        path,
        before,
        after,
        modes: [modeBefore, statOf(absoluteOf(project, path))?.mode ?? 0],
        owner: 'session',
      };
    });
  const linked = saved.flatMap((step) => otherNames(project, step.path).map((path) => ({ ...step, path })));
  addCheckpoint(project.state, checkpointOf(project, call, [...saved, ...linked]));
}

/** Hashes a write's files again, records what landed, and returns what agent and person should be told. */
export function settleWrite(
  context: SessionContext,
  call: WriteCall,
  { status, partial, prompt }: CallEnding,
): string[] {
  const { project, policy } = context;
  const ran = status === 'succeeded';
  const found = status === 'denied' ? [] : call.files.map((file) => look(project, file));
  const differing = ran ? found.filter(({ file, expected }) => !expected && file.binding !== 'input') : [];
  // Unexpected bytes are the call's own only if it has just ended. Later on, anyone could have written them.
  const landed = found.filter(
    ({ file, hash, expected }) =>
      expected || (hash !== file.before && (file.binding === 'input' ? ran || partial : ran && prompt)),
  );
  const intended = landed.filter((entry) => !differing.includes(entry));
  for (const { bytes, hash, file } of landed) if (bytes && hash !== file.after) saveBlob(project.state, bytes);

  const steps = landed.map(({ file: { path, before }, hash: after, ...entry }) => {
    const meant = entry.expected || !differing.some(({ file }) => file.path === path);
    return {
      path,
      before,
      after,
      passed: meant && (ran || call.approval !== 'asked'),
      approved: meant && call.approval === 'person',
    };
  });
  const own = steps.filter(
    (step) => placeOf(context, step.path).zone !== 'scratch' && !resolvesConflict(project, step),
  );
  const isUnseen = ({ path }: FileStep): boolean =>
    !isAbsolute(path) && !policyPath(path) && call.files.some((file) => file.path === path && file.binding === 'input');
  // A host that batches its calls also matches loosely, so many of its writes can be assessed only now. As after a command,
  // that comes first, and the changes are recorded even if it fails.
  const unseen = call.batched && call.approval === 'gate' ? own.filter(isUnseen) : [];
  try {
    if (unseen.length > 0) keepNotes(project.state, call.session, assessLanded(context, call, unseen));
  } finally {
    recordOwn(context, own);
    checkpointWrite(context, call, steps);
  }
  settleApprovals(
    context,
    intended.map(({ file }) => file),
    keyOf(call),
  );
  if (landed.length === 0 && differing.length === 0) return [];

  if (ran)
    noteAskedCallRan(
      context,
      call,
      own.filter(({ passed }) => passed),
    );
  const loose = landed.find(({ file, hash }) => file.binding && hash !== file.after)?.file.binding;
  const files = found.map(({ file: { path, before }, hash }) => ({ path, before, after: hash }));
  record(
    project.state,
    {
      type: 'landed',
      call: call.id,
      id: call.subject ?? '',
      files,
      match: differing.length > 0 ? 'different' : (loose ?? 'exact'),
    },
    call.session,
  );
  if (differing.length === 0) return [];

  addFindings(
    context,
    differing.map(({ file, hash }) =>
      finding('other bytes landed', `${file.path} is not what was checked or approved`, {
        strict: policy.mode === 'strict',
        key: `${file.path}:${hash}`,
      }),
    ),
  );
  return [
    `gate: what was written to ${listed(differing.map(({ file }) => file.path))} differs from what was checked or approved, so it needs a second look.`,
  ];
}
