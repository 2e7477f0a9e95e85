import { resolve } from 'node:path';
import { entryBytes } from '../../gate/base/repo/disk-entry.ts';
import { realPath } from '../../gate/base/repo/paths.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { MAX_PATH_LENGTH } from '../../gate/base/text/limits.ts';
import type { Write, WritePlan } from '../../gate/record/model/candidate.ts';
import type { FileEdit, Work } from '../../gate/record/model/transcript.ts';
import type { Intent } from '../protocol/events.ts';
import { diffCounts } from '../protocol/transcript-text.ts';
import { applyChunks } from './patch-chunks.ts';
import { type Chunk, type Operation, PatchError, parsePatch } from './patch-syntax.ts';

// A patch, for hosts whose own readers of the format differ at its edges. Only a plain patch of a plain file is predicted.

const HEADER = /^\s*\*\*\* ?(?:(Add|Delete|Update) File|Move to):([^\0]*)$/i;

/** Every path that any reader could find in a patch. */
export const pathsInPatch = (patch: string): string[] =>
  patch
    .split('\n')
    .flatMap((line) => HEADER.exec(line)?.[2]?.trim() || [])
    .filter(({ length }) => length <= MAX_PATH_LENGTH);

/** UTF-8 with LF line ends and no byte-order mark, whose last line is whole and not blank. */
const isPlainFile = (text: string): boolean => /[^\n]\n$/.test(text.slice(-2)) && !/[\r\ufeff\ufffd\p{Cs}]/u.test(text);

/** Whether the hunk's old lines stand in the file as they are given, and in no other place however they are indented. */
function hasOnePlace(text: string, { lines, anchor }: Chunk): boolean {
  const old = lines.filter(({ mark }) => mark !== '+').map((line) => line.text);
  const [whole, wanted] = [`\n${text}`, `\n${old.join('\n')}\n`];
  const [loose = '', looseWanted = ''] = [whole, wanted].map((part) => part.replace(/[^\S\n]+/g, ''));
  return (
    old.some((line) => line.trim() !== '') &&
    whole.includes(wanted) &&
    loose.indexOf(looseWanted) === loose.lastIndexOf(looseWanted) &&
    (anchor === null || whole.includes(`\n${anchor}\n`))
  );
}

function fileAt(cwd: string, path: string): Omit<Write, 'after'> {
  const spelled = resolve(cwd, path);
  return { absolute: realPath(spelled), spelled, before: entryBytes(realPath(spelled)) };
}

/** What one operation leaves, and whether every reader would leave the same. */
function outcomeOf(operation: Operation, cwd: string): { writes: Write[]; exact: boolean } {
  const file = fileAt(cwd, operation.path);
  if (operation.type === 'add') {
    const exact = file.before === null && isPlainFile(operation.content);
    return { writes: [{ ...file, after: Buffer.from(operation.content) }], exact };
  }
  if (file.before === null) throw new PatchError(`${operation.path} is not an existing file`);
  // To remove a symlink leaves the file that it leads to.
  const isLink = statOf(file.spelled)?.isSymbolicLink() === true;
  const removal = { ...file, after: isLink ? file.before : null };
  if (operation.type === 'delete') return { writes: [removal], exact: !isLink };
  const text = file.before.toString();
  const edited = applyChunks(operation.path, text, operation.chunks);
  const exact = isPlainFile(text) && isPlainFile(edited) && operation.chunks.every((chunk) => hasOnePlace(text, chunk));
  if (operation.moveTo === null) return { writes: [{ ...file, after: Buffer.from(edited) }], exact };
  const target = { ...fileAt(cwd, operation.moveTo), after: Buffer.from(edited) };
  return { writes: [removal, target], exact: exact && !isLink && target.before === null };
}

/** Readers differ on a line with no mark, and on an update that has no `@@` line. */
const isPlainPatch = (patch: string): boolean =>
  !/\n\n|\r|Update File:.*\n(\*\*\* Move to:.*\n)?(?!@@|\*\*\* Move to:)/.test(patch.trim());

function planLoosePatch(patch: string, cwd: string): WritePlan {
  const named = pathsInPatch(patch).map((path) => fileAt(cwd, path));
  let outcomes: ReturnType<typeof outcomeOf>[] = [];
  try {
    outcomes = parsePatch(patch).map((operation) => outcomeOf(operation, cwd));
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
  }
  const writes = outcomes.flatMap((outcome) => outcome.writes);
  const guesses = new Map(writes.map(({ absolute, after }) => [absolute, after]));
  const isEach = guesses.size === named.length && named.every(({ absolute }) => guesses.has(absolute));
  if (isEach && isPlainPatch(patch) && outcomes.every(({ exact }) => exact)) return { writes };
  return {
    writes: [...new Map(named.map((file) => [file.absolute, file])).values()].map((file) => ({
      ...file,
      after: guesses.has(file.absolute) ? (guesses.get(file.absolute) ?? null) : file.before,
      input: patch,
    })),
  };
}

export const loosePatch = (patch: string, cwd: string): Intent => ({
  type: 'write',
  paths: pathsInPatch(patch).map((path) => resolve(cwd, path)),
  plan: () => planLoosePatch(patch, cwd),
});

/** The files of a patch in a transcript. */
export function patchWork(patch: string): Work {
  const sections: (Pick<FileEdit, 'path' | 'change'> & { lines: string[] })[] = [];
  for (const line of patch.split('\n')) {
    const [, verb, path] = HEADER.exec(line) ?? [];
    const last = sections.at(-1);
    if (path === undefined) last?.lines.push(line);
    else if (verb === 'Update') sections.push({ path: path.trim(), change: 'modified', lines: [] });
    else sections.push({ path: path.trim(), change: verb === 'Delete' ? 'deleted' : 'created', lines: [] });
    if (path !== undefined && verb === undefined && last) last.change = 'deleted';
  }
  const files = sections.map(({ lines, ...file }) => ({
    ...file,
    ...diffCounts(lines),
    ...(lines.length === 0 && { cosmetic: false }),
  }));
  return { type: 'files', files };
}
