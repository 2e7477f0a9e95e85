import { isAbsolute } from 'node:path';
import { looksLikeOutput } from '../../base/repo/build-output.ts';
import { hasContent } from '../../base/repo/content-id.ts';
import { ignoredAmong } from '../../base/repo/git/files.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import type { State } from '../../base/state/state.ts';
import { recordVersion } from '../authorship/authorship.ts';
import type { Candidate } from '../model/candidate.ts';
import { type Churn, churn } from '../model/churn.ts';
import type { SessionContext } from '../model/context.ts';
import { type InSession, type Session, type SessionChange, updateSession } from './session.ts';

const KEEP_PASSED = 20;
/** Each takes a file in the state folder. The rest of a call's changes can still be rewound, but are guarded like the person's. */
const MAX_AUTHORED = 5000;

/** A file going from one content id to another. Null means absent. */
export interface FileStep {
  path: string;
  before: string | null;
  after: string | null;
}

export interface OwnStep extends FileStep {
  /** These bytes went through an assessment. */
  passed: boolean;
  /** A person approved these bytes. */
  approved: boolean;
  /** The call did not name the file. */
  inferred?: boolean;
}

export interface ChangedFile extends Churn {
  path: string;
  change: 'created' | 'modified' | 'deleted';
}

const changesIn = ({ root }: Project, session: Session): Map<string, SessionChange> =>
  new Map(session.changes.filter((change) => change.root === root).map((change) => [change.path, change]));

function addStep(change: SessionChange, { before, after, passed }: OwnStep): void {
  const last = change.steps.at(-1);
  if (last?.after === before) last.after = after;
  else if (last?.after !== after) change.steps.push({ before, after });
  change.steps = change.steps.filter((step) => step.before !== step.after);
  if (passed) change.passed = [...change.passed, after].slice(-KEEP_PASSED);
}

/** Records changes as the session's own. `committed` names the files that went into commits that it made. */
export function recordOwn(context: SessionContext, steps: OwnStep[], committed: string[] = []): void {
  const { project, caller } = context;
  if (steps.length === 0 && committed.length === 0) return;
  // A call that is settled again after a kill skips the contents that are remembered, so those come last.
  track(context, steps, committed, false);
  for (const { path, before, after, approved, inferred } of steps.slice(0, MAX_AUTHORED)) {
    recordVersion(project, path, before, {
      hash: after,
      owner: 'session',
      session: caller.session,
      approved,
      inferred,
    });
  }
}

function track(context: InSession, steps: OwnStep[], committed: string[], knownOnly: boolean): void {
  const { project } = context;
  updateSession(context, (session) => {
    const changes = changesIn(project, session);
    for (const step of steps) {
      const known = changes.get(step.path);
      if (knownOnly && known?.steps.at(-1)?.after !== step.before) continue;
      const change = known ?? { root: project.root, path: step.path, steps: [], passed: [], committed: false };
      if (!known) session.changes.push(change);
      changes.set(step.path, change);
      addStep(change, step);
      if (!knownOnly && session.bounds) change.under = session.bounds.length - 1;
    }
    for (const path of committed) {
      const change = changes.get(path);
      if (change) change.committed = true;
    }
  });
}

/** Keeps the session's changes in step with a rewind, which with `takesBack` only ever shortens them. It names no author. */
export function trackSteps(context: InSession, steps: FileStep[], takesBack: boolean): void {
  track(
    context,
    steps.map(({ path, before, after }) => ({ path, before, after, passed: false, approved: false })),
    [],
    takesBack,
  );
}

/** Makes each step all that the session has done to its file. */
export function replaceSteps(context: InSession, steps: FileStep[]): void {
  if (steps.length === 0) return;
  updateSession(context, (session) => {
    const changes = changesIn(context.project, session);
    for (const { path, before, after } of steps) {
      const change = changes.get(path);
      if (change) Object.assign(change, { steps: before === after ? [] : [{ before, after }], passed: [] });
    }
  });
}

/** Rule 3: every file is as the session left it, and goes back to what it started from or to a version that passed. */
export function undoesOwnChanges(project: Project, session: Session, candidate: Candidate): boolean {
  const changes = changesIn(project, session);
  return candidate.changes.every(({ file }) => {
    const change = changes.get(file.path);
    const last = change?.steps.at(-1);
    if (!change || last?.after !== file.before || file.binding === 'input') return false;
    // A version from before someone else's edit would undo that edit too.
    return file.after === last.before || (change.steps.length === 1 && change.passed.includes(file.after));
  });
}

function measure(state: State, { path, steps }: SessionChange): ChangedFile {
  const total = { added: 0, removed: 0 };
  for (const step of steps) {
    const [before, after] = [step.before, step.after].map((id) =>
      id === null ? Buffer.alloc(0) : readBlob(state, id),
    );
    const lines = before && after ? churn(before, after) : { added: 0, removed: 0 };
    total.added += lines.added;
    total.removed += lines.removed;
  }
  const change = steps.at(-1)?.after === null ? 'deleted' : steps[0]?.before === null ? 'created' : 'modified';
  return { path, change, ...total };
}

/** What the session changed, committed or not. Files that anyone has since put back are left out, and so are ignored ones that it made or a build does. */
export function ownChanges(project: Project, session: Session): ChangedFile[] {
  const stands = ({ root, path, steps, committed }: SessionChange): boolean =>
    steps[0] !== undefined && (committed || !hasContent(absoluteOf({ ...project, root }, path), steps[0].before));
  const remaining = session.changes.filter(stands);
  const here = remaining.filter(
    ({ root, path, committed }) => root === project.root && !committed && !isAbsolute(path),
  );
  const ignored = project.git
    ? ignoredAmong(
        project.root,
        here.map(({ path }) => path),
      )
    : new Set<string>();
  const counts = ({ path, steps }: SessionChange): boolean =>
    !ignored.has(path) || (steps[0]?.before !== null && !looksLikeOutput(path));
  return remaining.filter(counts).map((change) => measure(project.state, change));
}
