import { dirname, isAbsolute } from 'node:path';
import { lazy, remembered } from '../../base/memo.ts';
import { isInstallersFile } from '../../base/repo/file-kind.ts';
import { isMerging } from '../../base/repo/head.ts';
import { findPattern } from '../../base/repo/patterns.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import { openProject, type Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import { statOf } from '../../base/state/disk.ts';
import { type Owner, recordedVersion, recordVersion } from '../../record/authorship/authorship.ts';
import { type CommandCall, type OpenCall, openCalls } from '../../record/authorship/open-calls.ts';
import type { SnapshotChanges, SnapshotStep } from '../../record/checkpoint/compare.ts';
import type { SessionContext } from '../../record/model/context.ts';
import type { FileStep } from '../../record/session/changes.ts';
import { ensureSession, updateSession } from '../../record/session/session.ts';
import { attributeOwnCheckouts } from './own-checkouts.ts';

/** File systems round their timestamps, and hosts log a result a moment after the command ends. */
const SLACK_MS = 2000;
/** The most that a busy machine takes from the end of a command to the hook that follows it. */
const HOOK_START_MS = 10_000;

/** Whether a step only picks among the lines of a conflicted file, all of which came from the merge's parents. */
export function resolvesConflict(project: Project, { before, after }: FileStep): boolean {
  if (!project.git || before === null || !isMerging(project.git)) return false;
  const lines = (id: string | null): string[] =>
    (id && readBlob(project.state, id)?.toString('latin1').split(/\r?\n/)) || [];
  const conflicted = new Set(lines(before));
  return (
    [...conflicted].some((line) => line.startsWith('<<<<<<< ')) && lines(after).every((line) => conflicted.has(line))
  );
}

const names = (call: OpenCall, path: string): boolean =>
  call.kind === 'write' ? call.files.some((file) => file.path === path) : findPattern(call.targets, path) !== undefined;

/** Whether the command is known to write the file. One outside the worktree is watched because it is named, unless it is `beside`. */
export const answersFor = (call: CommandCall, path: string): boolean =>
  isAbsolute(path)
    ? !call.tree?.beside?.includes(path)
    : names(call, path) || (call.installs === true && isInstallersFile(path));

/** Whether a command that is still running names the file, and began before it had this content. */
const willSee = (call: OpenCall, { path, after }: FileStep): boolean =>
  call.kind === 'command' &&
  !call.background &&
  call.tree !== null &&
  names(call, path) &&
  call.tree.files.find(([name]) => name === path)?.[1] !== after;

/** Whether a file has only become readable to others, as when git writes it anew. Taking that back harms nobody. */
const isOpenedUp = ({ before, after, modes: [was, is] }: SnapshotStep): boolean =>
  before === after && (was & is) === was && ((was ^ is) & ~0o066) === 0;

export interface Owned {
  step: SnapshotStep;
  /** Null for a step that is no change, or that another call accounts for. */
  owner: Owner | null;
}

/**
 * Sorts what changed during a command by whose change it is.
 * `ran` is when the command was running. It ends at Infinity if that was just now, or null if that is not known.
 */
export function attribute(
  context: SessionContext,
  call: CommandCall,
  { steps, committed }: Omit<SnapshotChanges, 'gone'>,
  ran: { from: number; to: number | null },
): Owned[] {
  const { project, caller } = context;
  const others = openCalls(project).filter((other) => other.root === call.root);
  const contested = others.some(
    (o) => o.session !== call.session && o.kind === 'command' && o.writesAnywhere && call.at - o.at < 600_000,
  );
  const merging = project.git !== null && isMerging(project.git);
  const inCommit = new Set(committed);
  const removed = new Set(steps.filter(({ after }) => after === null).map(({ before }) => before));
  const recorded = new Map(
    ensureSession(context)
      .changes.filter((c) => c.root === call.root)
      .map((c) => [c.path, c.steps.at(-1)]),
  );

  const namedInodes = lazy(() => {
    const named = steps.filter(({ path }) => answersFor(call, path));
    return new Set(named.map(({ path }) => statOf(absoluteOf(project, path))?.ino));
  });

  const isShared = remembered((folder: string): boolean => {
    const there = openProject(folder, true);
    return openCalls(there).some((other) => other.root === there.root && other.session !== call.session);
  });

  function ownerOf(step: SnapshotStep): Owner | null {
    const { path, before, after } = step;
    const stat = statOf(absoluteOf(project, path));
    // A file that git had been ignoring looks new. One that came with a renamed folder is new here, though its times are old.
    if (
      before === null &&
      stat &&
      stat.ctimeMs < call.at - (stat.ctimeMs % 1000 === 0 ? SLACK_MS : 0) &&
      !removed.has(after)
    )
      return null;
    const known = recordedVersion(project, path, after);
    if (before !== after && known?.owner === 'session' && known.at >= call.at) return null;
    if (others.some((other) => other.kind === 'write' && names(other, path))) return null;
    if (step.arrived || (merging && resolvesConflict(project, step))) return 'baseline';
    if (stat && !removed.has(after) && stat.ctimeMs < ran.from - HOOK_START_MS) return 'person';
    if (stat && ran.to !== null && stat.ctimeMs > ran.to + SLACK_MS) return 'person';
    if (answersFor(call, path) || (stat && stat.nlink > 1 && namedInodes().has(stat.ino))) return 'session';
    if (isOpenedUp(step)) return 'session';
    if (call.movesBaseline && (merging || !call.writesAnywhere)) return 'baseline';
    // A stash and its pop take the session's own change away and bring it back, which needs no reporting.
    const last = recorded.get(path);
    if (!call.writesAnywhere && last && (last.after === after || (last.after === before && last.before === after)))
      return null;
    // A commit hook, such as a formatter, has gone over the session's change on its way into the commit.
    if (last?.after === before && inCommit.has(path)) return 'session';
    // A subagent that runs alongside names the file, and will account for it.
    if (others.some((other) => other.session === call.session && willSee(other, step))) return null;
    // The other session's program may have ended first.
    if (known?.contested && known.at >= call.at) return 'unattributed';
    // Another folder may have a session of its own at work in it.
    if (isAbsolute(path) && isShared(dirname(path))) return 'unattributed';
    const mine = call.writesAnywhere && ran.to !== null && !contested && !others.some((other) => names(other, path));
    return mine ? 'session' : 'unattributed';
  }

  attributeOwnCheckouts(context, call, (absolute) => {
    const changed = statOf(absolute)?.ctimeMs;
    return (
      ran.to !== null &&
      (changed === undefined || (changed >= ran.from - HOOK_START_MS && changed <= ran.to + SLACK_MS))
    );
  });
  const owned = steps.map((step) => ({ step, owner: ownerOf(step) }));
  for (const { step, owner } of owned) {
    if ((owner !== 'baseline' && owner !== 'unattributed') || step.before === step.after || step.ignored) continue;
    recordVersion(project, step.path, step.before, {
      hash: step.after,
      owner,
      session: caller.session,
      approved: false,
      contested: (contested && call.writesAnywhere) || undefined,
    });
  }
  const unattributed = owned
    .filter(({ owner, step }) => owner === 'unattributed' && !step.ignored)
    .map(({ step }) => step);
  if (unattributed.length > 0) {
    updateSession(context, (session) => {
      const known = new Set(session.unattributed.map(({ path }) => path));
      for (const { path, before } of unattributed)
        if (!known.has(path)) session.unattributed.push({ root: call.root, path, before });
    });
  }
  return owned;
}
