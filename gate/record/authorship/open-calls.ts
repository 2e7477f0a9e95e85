import { join } from 'node:path';
import * as z from 'zod/mini';
import { Fault, isDiskFull } from '../../base/errors/errors.ts';
import type { Project } from '../../base/repo/project.ts';
import { listFolder } from '../../base/state/disk.ts';
import { type Format, readDocument, writeDocument } from '../../base/state/document.ts';
import { unlessLocked } from '../../base/state/lock.ts';
import { discard, type State } from '../../base/state/state.ts';
import { candidateFileShape } from '../model/candidate.ts';
import { CALLS, callEntry, callKey } from './state-names.ts';

/** A file's path, content id and mode, and its size and times if those will show any change. */
export type SnapshotFile = [path: string, id: string | null, mode: number, stamp?: string];

export interface Snapshot {
  head: string | null;
  reflog: number;
  /** Each file that HEAD does not hold exactly, or that is watched by name. One outside the worktree has an absolute path. */
  files: SnapshotFile[];
  /** The mode of every other file. */
  mode: number;
  /** The files that differ from HEAD. */
  dirty: string[];
  /** What git ignored. A folder stands for all that it holds. */
  ignored?: string[];
  /** Those of `files` that lie outside the worktree, and are watched only because a program runs there. */
  beside?: string[];
  /** What could not be saved, and why. */
  skipped: string[];
  /** Set if `files` has every ignored file too, but for those at or below `rebuilt` and `cut`. */
  loose?: { rebuilt: string[]; cut: string[]; submodules: string[]; nested: { path: string; tree: Snapshot }[] };
}

function snapshotShape(): z.ZodMiniType<Snapshot> {
  const paths = z.array(z.string());
  const nested = z.array(z.object({ path: z.string(), tree: z.lazy(snapshotShape) }));
  return z.object({
    head: z.nullable(z.string()),
    reflog: z.number(),
    files: z.array(z.tuple([z.string(), z.nullable(z.string()), z.number(), z.optional(z.string())])),
    mode: z.number(),
    dirty: paths,
    ignored: z.optional(paths),
    beside: z.optional(paths),
    skipped: paths,
    loose: z.optional(z.object({ rebuilt: paths, cut: paths, submodules: paths, nested })),
  });
}

const common = () => ({
  id: z.string(),
  session: z.string(),
  /** The call that this one is a step of. The host reports only the end of that. */
  partOf: z.optional(z.string()),
  /** The subagent that made the call. */
  agent: z.nullable(z.string()),
  turn: z.nullable(z.string()),
  /** The transcript in which the call's result will appear. */
  transcript: z.nullable(z.string()),
  root: z.string(),
  at: z.number(),
  /** Where HEAD was. */
  from: z.object({ head: z.nullable(z.string()), branch: z.nullable(z.string()) }),
  /** The hold or candidate id that the call goes under. */
  subject: z.nullable(z.string()),
  /** `asked`: the host is asking the person, so it is approved only if it turns out to have run. */
  approval: z.enum(['person', 'gate', 'asked']),
});

const writeCall = () =>
  z.object({
    ...common(),
    kind: z.literal('write'),
    /** The mode of each file beforehand, or 0. */
    modes: z.array(z.number()),
    files: z.array(candidateFileShape()),
    batched: z.optional(z.boolean()),
    /** What other calls of its batch have written to its files, which this call records too. `at` is when they began. */
    joined: z.optional(z.array(z.object({ at: z.number(), file: candidateFileShape() }))),
  });

const commandCall = () =>
  z.object({
    ...common(),
    kind: z.literal('command'),
    /** The start of its text, with secrets masked. */
    label: z.string(),
    /** It deletes or discards files in the worktree. */
    destructive: z.boolean(),
    /** Its parts that no rewind takes back. */
    lasting: z.array(z.string()),
    /** The path and hash of each write that was assessed beforehand. */
    assessed: z.array(z.tuple([z.string(), z.nullable(z.string())])),
    /** Null if the command cannot change the tree. */
    tree: z.nullable(snapshotShape()),
    /** The checkouts of the session's making in which it may change files. One that it has yet to make has no tree. */
    elsewhere: z.optional(
      z.array(z.object({ root: z.string(), tree: z.nullable(snapshotShape()), targets: z.array(z.string()) })),
    ),
    /** Patterns for the files that the command names. */
    targets: z.array(z.string()),
    writesAnywhere: z.boolean(),
    /** It runs a package manager, which answers for manifests and lockfiles. */
    installs: z.optional(z.boolean()),
    movesBaseline: z.boolean(),
    /** It runs `gate apply`. */
    applies: z.boolean(),
    /** The command starts something that outlives it. */
    background: z.boolean(),
    /** The command itself has returned, and the call stays open for what it started. */
    returned: z.optional(z.boolean()),
    /** Files given to `gate assess` that did not exist yet when the command began. */
    assess: z.array(z.object({ argument: z.string(), cwd: z.string(), deep: z.optional(z.boolean()) })),
  });

export type WriteCall = z.infer<ReturnType<typeof writeCall>>;
export type CommandCall = z.infer<ReturnType<typeof commandCall>>;
/** A call that gate let through and has not yet seen end. */
export type OpenCall = WriteCall | CommandCall;
const FORMAT: Format<OpenCall> = { version: 1, rooted: true, shape: () => z.union([writeCall(), commandCall()]) };

export const keyOf = ({ session, id }: Pick<OpenCall, 'session' | 'id'>): string => callKey(session, id);

/** Longer than a host lets a hook run. */
const SETTLING_MS = 60_000;
/** The key of the call that this process is settling, which to itself is no longer open. */
let settling: string | undefined;

export function openCall(state: State, call: OpenCall): void {
  if (settling === keyOf(call)) settling = undefined;
  writeDocument(state, callEntry(keyOf(call)), FORMAT, call);
}

export const readCall = (state: State, key: string): OpenCall | null => readDocument(state, callEntry(key), FORMAT);

/**
 * Settles a call and closes it, unless `settle` opens it anew. Of several processes that try, one does it. The call holds the
 * checkpoint until then, so after a kill or on a full disk it stays open, and is settled again.
 */
export function closeCall<T>(state: State, call: OpenCall, settle: () => T): T | null {
  if (state.dry) return null;
  const key = keyOf(call);
  return unlessLocked(join(state.dir, `${callEntry(key)}.settling`), SETTLING_MS, () => {
    if (readCall(state, key)?.at !== call.at) return null;
    settling = key;
    try {
      return settle();
    } catch (error) {
      if (isDiskFull(error)) settling = undefined;
      throw error;
    } finally {
      if (settling === key) discard(state, callEntry(key));
      settling = undefined;
    }
  });
}

/** The open calls of every session and worktree, oldest first. */
export function openCalls({ state }: Project): OpenCall[] {
  const names = listFolder(join(state.dir, CALLS)).filter(
    (name) => name.endsWith('.json') && name !== `${settling}.json`,
  );
  const calls = names.flatMap((name) => {
    try {
      return readCall(state, name.slice(0, -'.json'.length)) ?? [];
    } catch (error) {
      // One damaged call must not fail every later one. It is reported once, by this throw.
      if (error instanceof Fault) discard(state, join(CALLS, name));
      throw error;
    }
  });
  return calls.sort((a, b) => a.at - b.at);
}
