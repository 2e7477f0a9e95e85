import { join } from 'node:path';
import { nameOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { fileNameFor } from '../../base/state/file-name.ts';
import { hashOf } from '../../base/state/hash.ts';
import { withLock } from '../../base/state/lock.ts';
import { settleApprovals } from '../../record/approvals/approvals.ts';
import { keyOf, openCall, openCalls, readCall, type WriteCall } from '../../record/authorship/open-calls.ts';
import { CALLS } from '../../record/authorship/state-names.ts';
import type { CandidateFile, WritePlan } from '../../record/model/candidate.ts';
import type { SessionContext } from '../../record/model/context.ts';
import type { CallEnding } from './call-ending.ts';
import { hasLanded, settleWrite } from './settle-write.ts';

// Some hosts ask about all the calls of one answer before they run any, and report each while the next is writing. Of several
// edits of one file, only the first then has bytes that can be predicted, and only the last to end finds the file at rest.

/** Does the work while no other hook is at a write of these files. */
export function aloneWith<T>({ state }: Project, paths: string[], work: () => T): T {
  const locks = state.dry ? [] : [...new Set(paths)].sort().map((path) => join(state.dir, CALLS, fileNameFor(path)));
  return locks.reduceRight((inner, lock) => () => withLock(lock, inner), work)();
}

const openWrites = ({ project, caller }: SessionContext): WriteCall[] =>
  openCalls(project).flatMap((call) =>
    call.kind === 'write' && call.session === caller.session && call.root === project.root ? call : [],
  );

const writes = ({ files }: WriteCall, path: string): boolean => files.some((file) => file.path === path);

/** The plan, with each file that an open call writes too bound by input. That call may also add the text that this one needs. */
export function afterOpenWrites(context: SessionContext, plan: WritePlan): WritePlan {
  const open = openWrites(context);
  const shared = plan.writes.filter(({ absolute }) =>
    open.some((call) => writes(call, nameOf(context.project, absolute))),
  );
  if (shared.length === 0) return plan;
  return {
    unclear: plan.unclear,
    writes: plan.writes.map((write) =>
      shared.includes(write) ? { ...write, input: write.input ?? String(hashOf(write.after)) } : write,
    ),
  };
}

/** As `settleWrite`. A file that another open call writes too is left to that call. */
export function settleBatched(context: SessionContext, given: WriteCall, ending: CallEnding): string[] {
  const { state } = context.project;
  const stored = readCall(state, keyOf(given));
  const { at, files, modes, joined = [] } = stored?.kind === 'write' ? stored : given;
  const ran =
    ending.status === 'succeeded' ||
    ending.partial ||
    (ending.status === 'unknown' && hasLanded(context.project, given));
  const others = openWrites(context);
  const own: { file: CandidateFile; mode: number; isJoint: boolean }[] = [];
  for (const [index, file] of files.entries()) {
    const earlier = joined.filter((other) => other.file.path === file.path);
    const written = [...earlier, ...(ran ? [{ at, file }] : [])].sort((a, b) => a.at - b.at);
    const heir = others.find((other) => writes(other, file.path));
    const mode = modes[index] ?? 0;
    if (heir) {
      heir.joined = [...(heir.joined ?? []), ...written];
      openCall(state, heir);
    } else if (earlier.length > 0) {
      settleApprovals(
        context,
        written.map((one) => one.file),
      );
      own.push({ file: { ...file, before: written[0]?.file.before ?? null, binding: 'input' }, mode, isJoint: true });
    } else {
      own.push({ file, mode, isJoint: false });
    }
  }
  // The others' bytes have landed even if this call failed.
  const forOthers = ending.status !== 'succeeded' && own.some(({ isJoint }) => isJoint);
  const kept = own.filter(({ isJoint }) => isJoint || !forOthers);
  const call = { ...given, files: kept.map(({ file }) => file), modes: kept.map(({ mode }) => mode) };
  return settleWrite(context, call, forOthers ? { ...ending, status: 'succeeded' } : ending);
}
