import type { FilePatch } from '../../base/repo/git/patch.ts';
import { maskedPatch } from '../diff/render.ts';

const KINDS: Record<string, string> = { 100644: 'a plain file', 100755: 'executable', 120000: 'a symlink' };

/** What a line of git's header says that the file's row does not. */
function noteOf(line: string): string[] {
  const [, event, mode = ''] = /^(new|new file|deleted file) mode (\d+)/.exec(line) ?? [];
  if (event === 'new') return [`It is now ${KINDS[mode]}.`];
  if (event && mode !== '100644') return [`It ${event === 'new file' ? 'is' : 'was'} ${KINDS[mode]}.`];
  return line.startsWith('Binary files ') ? ['It is binary, so its contents are not shown.'] : [];
}

/** A file's hunks with secrets masked, and a sentence for each change that has no lines. */
export function patchBody(file: FilePatch): string[] {
  let inHeader = true;
  const lines = maskedPatch(file)
    .split('\n')
    .slice(0, -1)
    .flatMap((line) => {
      inHeader = line.startsWith('diff --git ') || (inHeader && !line.startsWith('@@'));
      return inHeader ? noteOf(line) : line;
    });
  // A carriage return is worth seeing only where some lines lack it.
  const isCrLf = lines.every((line) => !/^[-+ ]/.test(line) || line.endsWith('\r'));
  if (lines.length === 0) return [file.change === 'renamed' ? 'Its contents are the same.' : 'It is empty.'];
  return isCrLf ? lines.map((line) => line.replace(/\r$/, '')) : lines;
}
