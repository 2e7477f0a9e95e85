import * as z from 'zod/mini';
import { inside } from '../../base/repo/paths.ts';
import { nameOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { hashOf, sha256 } from '../../base/state/hash.ts';
import { withLf } from '../../base/text/decode.ts';

/** One file that a call or a diff would leave changed. Null bytes mean that the file is absent. */
export interface Write {
  /** The real path, with symlinks resolved. */
  absolute: string;
  /** The absolute path as it was given. */
  spelled: string;
  before: Buffer | null;
  /** With `input` set, this is a guess. */
  after: Buffer | null;
  /** The host's choice of line ends cannot be predicted. */
  looseLineEnds?: boolean;
  /** The tool input, where the bytes cannot be predicted at all. */
  input?: string;
  /** A mode that the diff sets, or that a moved file keeps. */
  mode?: number;
}

export interface WritePlan {
  writes: Write[];
  /** Why the host is expected to refuse the call by itself. */
  refusal?: string;
  /** Why the host may write another file than the one that the call names. */
  unclear?: string;
}

export const candidateFileShape = () =>
  z.object({
    path: z.string(),
    before: z.nullable(z.string()),
    /** With the `input` binding, this is the hash of the tool input. */
    after: z.nullable(z.string()),
    binding: z.optional(z.enum(['line-ends', 'input'])),
    /** The hash of the bytes after, with every CRLF as LF. Absent when that is `after` itself. */
    after_lf: z.optional(z.string()),
    via: z.optional(z.string()),
    mode: z.optional(z.number()),
  });
export type CandidateFile = z.infer<ReturnType<typeof candidateFileShape>>;

export interface FileChange {
  file: CandidateFile;
  before: Buffer | null;
  after: Buffer | null;
}

export interface Candidate {
  id: string;
  /** Sorted by path. */
  changes: FileChange[];
}

export const filesOf = (candidate: Candidate): CandidateFile[] => candidate.changes.map(({ file }) => file);

export function candidateId(files: CandidateFile[]): string {
  const rows = files.map(({ path, before, after, binding }) => [
    path,
    before,
    binding === 'input' ? `input:${after}` : after,
  ]);
  return sha256(JSON.stringify(rows));
}

function toChange(project: Project, write: Write): FileChange {
  const { before, after, input } = write;
  const path = nameOf(project, write.absolute);
  const file: CandidateFile = {
    path,
    before: hashOf(before),
    after: input === undefined ? hashOf(after) : sha256(input),
  };
  if (input !== undefined) file.binding = 'input';
  else if (write.looseLineEnds) file.binding = 'line-ends';
  if (input === undefined && after?.includes(13)) file.after_lf = sha256(withLf(after));
  const via = inside(project.root, write.spelled);
  if (via !== null && via !== path) file.via = via;
  if (write.mode !== undefined) file.mode = write.mode;
  return { file, before, after };
}

/** Files that would stay as they are are left out, so that every route to the same bytes gives the same id. */
export function makeCandidate(project: Project, writes: Write[]): Candidate {
  const changes = writes
    .map((write) => toChange(project, write))
    .filter(({ file }) => file.before !== file.after || file.mode !== undefined)
    .sort((a, b) => (a.file.path < b.file.path ? -1 : 1));
  return { id: candidateId(changes.map(({ file }) => file)), changes };
}

/** Whether the file that a call would write is the one that was approved. */
export function sameChange(call: CandidateFile, approved: CandidateFile): boolean {
  if (call.path !== approved.path || call.before !== approved.before) return false;
  if ((call.binding === 'input') !== (approved.binding === 'input')) return false;
  if (call.binding !== 'line-ends') return call.after === approved.after;
  return (call.after_lf ?? call.after) === (approved.after_lf ?? approved.after);
}
