import { resolve } from 'node:path';
import { InputError, Refusal } from '../../base/errors/errors.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { inside, realEntry, realPath } from '../../base/repo/paths.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBytes, statOf } from '../../base/state/disk.ts';
import { hashOf } from '../../base/state/hash.ts';
import { decodeText } from '../../base/text/decode.ts';
import { requireSize } from '../../base/text/limits.ts';
import { listed, oneLine, shortId } from '../../base/text/printable.ts';
import type { DeclaredRisk } from '../model/assessment.ts';
import { type Candidate, type CandidateFile, filesOf, makeCandidate, type Write } from '../model/candidate.ts';
import type { Context, HostRules } from '../model/context.ts';
import { candidateIds, expandId, loadCandidate } from './candidate-store.ts';
import { writesOfDiff } from './from-diff.ts';
import { readRequest } from './from-request.ts';

/** What `gate assess` was given. */
export interface Submission {
  candidate: Candidate;
  risks: DeclaredRisk[];
}

/** A path must be in the worktree both as written and after its symlinks. */
export function requireInside({ root }: Project, path: string, absolute: string): void {
  if (!inside(root, absolute) || !inside(root, realEntry(absolute))) {
    throw new InputError(`${oneLine(path)} is outside the worktree`, `Use paths inside ${oneLine(root)}.`);
  }
}

/** The files that no longer have the bytes that the candidate starts from. */
export function staleFiles(project: Project, files: CandidateFile[]): string[] {
  return files
    .filter(({ path, before }) => hashOf(entryBytes(absoluteOf(project, path))) !== before)
    .map(({ path }) => path);
}

export const alreadyLanded = (id: string): Refusal =>
  new Refusal(`candidate ${shortId(id)} has already landed`, 'There is nothing left to write.');

export function requireFresh(project: Project, id: string, files: CandidateFile[]): void {
  const stale = staleFiles(project, files);
  if (stale.length === 0) return;
  if (files.every(({ path, after }) => hashOf(entryBytes(absoluteOf(project, path))) === after))
    throw alreadyLanded(id);
  throw new Refusal(
    `${listed(stale)} changed after candidate ${shortId(id)} was made`,
    'Make the change again from the current file.',
  );
}

function fromWrites(project: Project, writes: Write[], name: string): Candidate {
  const seen = new Set<string>();
  for (const { absolute, spelled } of writes) {
    const path = inside(project.root, spelled) || spelled;
    requireInside(project, path, absolute);
    if (statOf(absolute)?.isDirectory())
      throw new InputError(`${oneLine(path)} is a folder`, 'Name its files one by one.');
    if (seen.has(absolute)) throw new InputError(`${name} changes ${oneLine(path)} twice`, 'Give each file once.');
    seen.add(absolute);
  }
  const candidate = makeCandidate(project, writes);
  if (candidate.changes.length === 0)
    throw new InputError(`${name} changes nothing`, 'The files already have these bytes.');
  return candidate;
}

/** What is inside a Markdown code fence, if that is all there is. */
function unfenced(bytes: Buffer): Buffer {
  const [opening, fence = ''] = /^\s*(`{3,}|~{3,})\w*\r?\n/.exec(bytes.toString('latin1', 0, 100)) ?? [];
  const end = bytes.lastIndexOf(`\n${fence}`) + 1;
  return opening && end >= opening.length && bytes.toString('latin1', end).trim() === fence
    ? bytes.subarray(opening.length, end)
    : bytes;
}

/** What a submission can be, for messages. */
export const submissionForms = ({ patchNames }: HostRules): string =>
  `${['a unified diff', ...patchNames].join(', ')} or a JSON request`;

/** Reads a request, a host's patch or a unified diff. `name` is how the person knows the input. */
export function readSubmission({ project, hosts }: Context, given: Buffer, name: string, cwd: string): Submission {
  const bytes = unfenced(given);
  const text = decodeText(bytes);
  if (text.trim() === '') throw new InputError(`${name} is empty`, `Give ${submissionForms(hosts)}.`);
  if (/^\s*(\{|\[\s*[{\]]|\/[/*])/.test(text)) {
    const { writes, risks } = readRequest(project, text, name);
    return { candidate: fromWrites(project, writes, name), risks };
  }
  const patch = hosts.planPatch(text, realPath(cwd));
  if (patch?.refusal)
    throw new InputError(
      `${name} does not apply: ${oneLine(patch.refusal)}`,
      'Make the patch again from the current files.',
    );
  return { candidate: fromWrites(project, patch?.writes ?? writesOfDiff(project, bytes, name), name), risks: [] };
}

/** Resolves the argument of `gate assess`: a file if there is one of that name, otherwise a stored candidate's id. */
export function findSubmission(context: Context, argument: string, cwd: string): Submission {
  const { project } = context;
  const path = resolve(cwd, argument);
  if (statOf(path)?.isDirectory())
    throw new InputError(`${oneLine(argument)} is a folder`, 'Give a diff, a patch, a request or an id.');
  requireSize(statOf(path)?.size ?? 0, 128, oneLine(argument), 'Split the change.');
  const bytes = readBytes(path);
  if (bytes) return readSubmission(context, bytes, oneLine(argument), cwd);
  if (!/^[0-9a-f]+$/i.test(argument))
    throw new InputError(`${oneLine(argument)} does not exist`, "Give a file, a candidate's id, or - for stdin.");
  const candidate = loadCandidate(project.state, expandId(argument, candidateIds(project.state)));
  requireFresh(project, candidate.id, filesOf(candidate));
  return { candidate, risks: [] };
}
