import { isAbsolute, join, posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { reversePatch, type StructuredPatch } from 'diff';
import { InputError } from '../../base/errors/errors.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { inside, realEntry } from '../../base/repo/paths.ts';
import type { Project } from '../../base/repo/project.ts';
import { decodeText } from '../../base/text/decode.ts';
import { oneLine } from '../../base/text/printable.ts';
import { finding } from '../../record/model/finding.ts';
import { type DiffFile, parseDiff, patched } from '../../record/model/unified-diff.ts';
import type { ChangedFile } from '../../record/session/changes.ts';
import { type ChangeSet, type FileVersions, kindOf, mergeFiles } from './change-set.ts';

const MAX_LINE = 200_000;
/** Lines by which a diff names a changed file in a form that has no hunks to read. */
const UNREADABLE =
  /^(diff --(cc|combined) |Only in .*: |\*\*\* (Add|Update|Delete) File: |Submodule .* \w+\.{2,3}\w+).*/m;

const tally = ({ hunks }: StructuredPatch, mark: string): number =>
  hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.startsWith(mark)).length, 0);

function filesOf({ from, to, patch }: DiffFile): ChangedFile[] {
  const lines = { added: tally(patch, '+'), removed: tally(patch, '-') };
  if (from === null || to === null || from === to)
    return [{ path: to ?? from ?? '', change: kindOf(from !== null, to !== null), ...lines }];
  const source: ChangedFile[] = patch.isCopy ? [] : [{ path: from, change: 'deleted', added: 0, removed: 0 }];
  return [...source, { path: to, change: 'created', ...lines }];
}

/** One side of a file as far as the hunks show it, with each line at its own number. */
function shownText({ hunks }: StructuredPatch, mark: '+' | '-'): string {
  let text = '';
  let line = 1;
  for (const hunk of hunks) {
    const gap = Math.max(0, Math.min(MAX_LINE, mark === '+' ? hunk.newStart : hunk.oldStart) - line);
    const kept = hunk.lines.filter((row) => row === '' || row[0] === ' ' || row[0] === mark);
    text += '\n'.repeat(gap) + kept.map((row) => `${row.slice(1)}\n`).join('');
    line += gap + kept.length;
  }
  return text;
}

/** Both sides of a file. A checkout may hold either, since a diff is verified before it is applied as well as after. */
function sidesOf(root: string, { from, to, patch }: DiffFile, whole: boolean): [before: string, after: string] | null {
  const shown: [string, string] = [shownText(patch, '-'), shownText(patch, '+')];
  if (from === null || to === null) return shown;
  const [old, now] = [from, to].map((path) =>
    inside(root, realEntry(join(root, path))) ? entryBytes(join(root, path))?.toString('latin1') : undefined,
  );
  const before = now !== undefined && patched(now, reversePatch(patch));
  if (now !== undefined && before !== false) return [before, now];
  const after = old !== undefined && patched(old, patch);
  if (old !== undefined && after !== false) return [old, after];
  return whole ? null : shown;
}

/** `diff -r old new` starts each name with its tree's folder, as git does with `a/` and `b/`. */
function withoutTrees(file: DiffFile): DiffFile {
  const { oldFileName = '', newFileName = '', isGit } = file.patch;
  const rest = (path: string): string => path.slice(path.indexOf('/') + 1);
  const paired = !isGit && oldFileName !== newFileName && rest(oldFileName) === rest(newFileName);
  const kept = (file.to ?? file.from)?.split('/').length === newFileName.split('/').length;
  return paired && kept ? { ...file, from: file.from && rest(file.from), to: file.to && rest(file.to) } : file;
}

function readFiles(root: string, given: Buffer, name: string): DiffFile[] {
  const coloured = given[0] === 0x1b;
  const bytes = coloured ? Buffer.from(stripVTControlCharacters(given.toString('utf8'))) : given;
  const text = decodeText(bytes);
  const unreadable =
    UNREADABLE.exec(text)?.[0] ?? (/^diff --git /m.test(text) ? undefined : /^Binary files .*/m.exec(text)?.[0]);
  if (unreadable)
    throw new InputError(
      `${name} has a change that gate cannot read: ${oneLine(unreadable.trim())}`,
      'Make it with `git diff`.',
    );
  if (text.trim() === '') return [];
  // `src/../migrations/x` is in migrations.
  const tidy = (path: string | null): string | null =>
    path && ((isAbsolute(path) && inside(root, path)) || posix.normalize(path));
  return parseDiff(bytes, name)
    .map(withoutTrees)
    .map((file) => ({ ...file, from: tidy(file.from), to: tidy(file.to) }));
}

/** The change that a unified diff describes. It needs no checkout. */
export function changesFromDiff({ root }: Project, bytes: Buffer, name: string): ChangeSet {
  const files = readFiles(root, bytes, name);
  return {
    files: mergeFiles(files.flatMap(filesOf)),
    versions(paths, whole) {
      const wanted = new Set(paths);
      return files.flatMap((file) => {
        const named = filesOf(file).filter(({ path }) => wanted.has(path));
        const sides = named.length > 0 ? sidesOf(root, file, whole) : null;
        if (!sides) return [];
        return named.map(
          ({ path, change }): FileVersions => ({
            path,
            before: change === 'created' ? null : Buffer.from(sides[0], 'latin1'),
            after: change === 'deleted' ? null : Buffer.from(sides[1], 'latin1'),
          }),
        );
      });
    },
    configStands: false,
    isOnDisk: () => false,
    // A git that fails at the start of a pipe leaves just this behind.
    findings: files.length > 0 ? [] : [finding('empty diff', `${name} is empty, so nothing was checked`)],
  };
}
