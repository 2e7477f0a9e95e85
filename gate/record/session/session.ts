import { join } from 'node:path';
import * as z from 'zod/mini';
import { readHead } from '../../base/repo/head.ts';
import { listFolder, statOf } from '../../base/state/disk.ts';
import { type Format, readDocument, updateDocument } from '../../base/state/document.ts';
import type { State } from '../../base/state/state.ts';
import { SESSIONS, sessionEntry } from '../authorship/state-names.ts';
import { ledgerSize, record } from '../ledger/ledger.ts';
import type { SessionContext } from '../model/context.ts';
import { type Finding, findingShape } from '../model/finding.ts';
import type { Bounds } from '../model/policy.ts';

const MAX_FINDINGS = 500;
const content = () => z.nullable(z.string());
const file = () => ({ root: z.string(), path: z.string() });

const change = () =>
  z.object({
    ...file(),
    /** Runs of the session's own edits. A new run starts where someone else changed the file in between. */
    steps: z.array(z.object({ before: content(), after: content() })),
    /** Contents on the way that passed an assessment. */
    passed: z.array(content()),
    committed: z.boolean(),
    /** Which of the session's `bounds` were in force when it last changed the file. */
    under: z.optional(z.number()),
  });

const obligation = () => z.object({ ...file(), kind: z.literal('syntax') });

const shape = () =>
  z.object({
    id: z.string(),
    host: z.string(),
    transcript: z.nullable(z.string()),
    started: z.number(),
    /** The worktree in which it began. */
    home: z.optional(z.string()),
    /** The ledger's size when the session began, from which its records can be read. */
    ledger: z.number(),
    changes: z.array(change()),
    unattributed: z.array(z.object({ ...file(), before: content() })),
    obligations: z.array(obligation()),
    /** Findings that were made along the way, as opposed to those worked out at Stop. */
    findings: z.array(findingShape()),
    /** One entry for each time that a path was sent back for a safer try. */
    tries: z.array(z.string()),
    /** The bounds that have been in force, in turn. With `newTask`, they are no mere tightening of those before. */
    bounds: z.optional(
      z.array(
        z.object({ bounds: z.nullable(z.custom<Bounds>()), newTask: z.boolean(), worktree: z.optional(z.string()) }),
      ),
    ),
    /** Keys of things that are said or done once per session. */
    once: z.array(z.string()),
  });

export type Session = z.infer<ReturnType<typeof shape>>;
export type SessionChange = z.infer<ReturnType<typeof change>>;
export type Obligation = z.infer<ReturnType<typeof obligation>>;
const FORMAT: Format<Session> = { version: 1, rooted: true, shape };

export const readSession = (state: State, id: string): Session | null => readDocument(state, sessionEntry(id), FORMAT);

export type InSession = Pick<SessionContext, 'project' | 'caller'>;

/** Changes the caller's session, and starts it if gate has not seen it before. */
export function updateSession<R>({ project, caller }: InSession, edit: (session: Session) => R): R {
  const { session: id, host, transcript } = caller;
  const lists = { changes: [], unattributed: [], obligations: [], findings: [], tries: [], once: [] };
  const empty: Session = {
    id,
    host,
    transcript,
    started: Date.now(),
    home: project.worktree,
    ledger: ledgerSize(project.state),
    ...lists,
  };
  return updateDocument(project.state, sessionEntry(id), FORMAT, empty, (session) => {
    if (session === empty) {
      record(
        project.state,
        { type: 'session', host, worktree: project.worktree, head: readHead(project).commit, transcript },
        id,
      );
    }
    session.transcript ??= transcript;
    return edit(session);
  });
}

export const ensureSession = (context: SessionContext): Session =>
  readSession(context.project.state, context.caller.session) ?? updateSession(context, (session) => session);

/** Those of the keys that the session has not met before. */
export function firstTime(context: SessionContext, keys: string[]): string[] {
  if (keys.length === 0) return [];
  return updateSession(context, (session) => {
    const fresh = keys.filter((key) => !session.once.includes(key));
    session.once.push(...fresh);
    return fresh;
  });
}

export function addFindings(context: SessionContext, findings: Finding[]): void {
  if (findings.length === 0) return;
  updateSession(context, (session) => {
    const fresh = findings.filter(({ key }) => !session.findings.some((known) => known.key === key));
    session.findings = [...session.findings, ...fresh].slice(-MAX_FINDINGS);
  });
}

/** Every session that gate has seen in this repository, the most recently active first. */
export function listSessions(state: State): Session[] {
  return listFolder(join(state.dir, SESSIONS))
    .map((name) => join(SESSIONS, name, 'session.json'))
    .map((name) => ({ name, active: statOf(join(state.dir, name))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.active - a.active)
    .flatMap(({ name }) => readDocument(state, name, FORMAT) ?? []);
}
