import { resolve } from 'node:path';
import { InputError } from '../../base/errors/errors.ts';
import { entryBytes, readEntry } from '../../base/repo/disk-entry.ts';
import { realEntry, realPath } from '../../base/repo/paths.ts';
import type { Project } from '../../base/repo/project.ts';
import { oneLine } from '../../base/text/printable.ts';
import type { Write } from '../model/candidate.ts';
import { type DiffFile, parseDiff, patched } from '../model/unified-diff.ts';

/** The mode that the diff asks for. git records only the executable bit, so the other bits stay as they are. */
function modeAfter({ patch }: DiffFile, current: number | undefined): number | undefined {
  if (patch.newMode === '100755') return current === undefined ? 0o755 : current | ((current & 0o444) >> 2);
  return patch.newMode === '100644' && current !== undefined ? current & ~0o111 : current;
}

function writesOf(project: Project, file: DiffFile, name: string): Write[] {
  const { from, to, patch } = file;
  const refuse = (cause: string, fix = 'Make the diff again from the current files.'): InputError =>
    new InputError(`${name}: ${oneLine(from ?? to ?? '')} ${cause}`, fix);
  if (patch.isBinary) throw refuse('is a binary change', 'Send it in a JSON request, as content_base64.');
  if (/^1[26]0000$/.test(patch.newMode ?? ''))
    throw refuse('is a symlink or submodule', 'A candidate holds regular files only.');

  const spelled = resolve(project.root, from ?? to ?? '');
  const source = to === from || from === null ? realPath(spelled) : realEntry(spelled);
  const entry = readEntry(source);
  if (from === null && entry) throw refuse('already exists');
  // Hand-made diffs often name the new file on both sides.
  if (from !== null && !entry && patch.hunks.some((hunk) => hunk.oldLines > 0)) throw refuse('does not exist');
  const text = patched(entry?.bytes.toString('latin1') ?? '', patch);
  if (text === false) throw refuse('does not match the diff');

  const removal: Write = { absolute: source, spelled, before: entry?.bytes ?? null, after: null };
  if (to === null) return [removal];
  const after = Buffer.from(text, 'latin1');
  const mode = modeAfter(file, entry?.mode);
  if (from === null || from === to) return [{ ...removal, after, mode: mode === entry?.mode ? undefined : mode }];

  if (!entry || entry.link) throw refuse('is not a regular file that can be moved');
  const target = realPath(resolve(project.root, to));
  const arrival: Write = {
    absolute: target,
    spelled: resolve(project.root, to),
    before: entryBytes(target),
    after,
    mode,
  };
  return patch.isCopy ? [arrival] : [removal, arrival];
}

/** What a unified diff would write. Its paths are relative to the worktree's root, as git makes them. */
export function writesOfDiff(project: Project, bytes: Buffer, name: string): Write[] {
  return parseDiff(bytes, name).flatMap((file) => writesOf(project, file, name));
}
