import { join } from 'node:path';
import * as z from 'zod/mini';
import { Fault } from '../../base/errors/errors.ts';
import { readBlob, saveBlob } from '../../base/state/blobs.ts';
import { listFolder } from '../../base/state/disk.ts';
import { type Format, readDocument, writeDocument } from '../../base/state/document.ts';
import type { State } from '../../base/state/state.ts';
import { byPrefix } from '../../base/text/id.ts';
import { isRecord } from '../../base/text/json.ts';
import { shortId } from '../../base/text/printable.ts';
import type { Assessment } from '../model/assessment.ts';
import { type Candidate, candidateFileShape, candidateId, type FileChange } from '../model/candidate.ts';

export const CANDIDATES = 'candidates';

const shape = () =>
  z.object({
    /** `guess` is the blob that stands in for bytes that could not be predicted. */
    files: z.array(z.extend(candidateFileShape(), { guess: z.optional(z.nullable(z.string())) })),
    at: z.number(),
    /** The latest assessment, and the call for which the hook made it. */
    assessment: z.optional(z.custom<Assessment>(isRecord)),
    call: z.optional(z.string()),
  });
type StoredCandidate = z.infer<ReturnType<typeof shape>>;
const FORMAT: Format<StoredCandidate> = { version: 1, shape };

const nameOf = (id: string): string => join(CANDIDATES, `${id}.json`);

export function saveContents(state: State, { file, before, after }: FileChange): string | null {
  if (before && file.before) saveBlob(state, before, file.before);
  return after && saveBlob(state, after, file.binding === 'input' ? undefined : (file.after ?? undefined));
}

export function storeCandidate(
  state: State,
  candidate: Candidate,
  latest: Pick<StoredCandidate, 'assessment' | 'call'> = {},
): void {
  const files = candidate.changes.map((change) => {
    const blob = saveContents(state, change);
    return change.file.binding === 'input' ? { ...change.file, guess: blob } : change.file;
  });
  writeDocument(state, nameOf(candidate.id), FORMAT, { files, at: Date.now(), ...latest });
}

export const readStored = (state: State, id: string): StoredCandidate | null => readDocument(state, nameOf(id), FORMAT);

export function loadCandidate(state: State, id: string): Candidate {
  const lost = new Fault(`the stored copy of candidate ${shortId(id)} is damaged or gone`, 'Submit the change again.');
  const stored = readStored(state, id);
  if (!stored || candidateId(stored.files) !== id) throw lost;
  const contents = (hash: string | null): Buffer | null => {
    const bytes = hash === null ? null : readBlob(state, hash);
    if (hash !== null && bytes === null) throw lost;
    return bytes;
  };
  const changes = stored.files.map(({ guess, ...file }) => ({
    file,
    before: contents(file.before),
    after: contents(guess === undefined ? file.after : guess),
  }));
  return { id, changes };
}

export const candidateIds = (state: State): string[] =>
  listFolder(join(state.dir, CANDIDATES)).flatMap((name) => /^([0-9a-f]{64})\.json$/.exec(name)?.[1] ?? []);

/** The one id that starts with the prefix. */
export function expandId(prefix: string, ids: string[], fix = '`gate pending` lists what is waiting.'): string {
  return byPrefix(prefix, ids, 'candidate', fix);
}
