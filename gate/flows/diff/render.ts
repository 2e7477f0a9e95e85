import type { FilePatch } from '../../base/repo/git/patch.ts';
import { maskSecrets } from '../../base/text/mask.ts';
import { count, listed, oneLine, printable } from '../../base/text/printable.ts';
import { shellWord } from '../../base/text/quote.ts';
import { describeElsewhere } from '../../record/checkpoint/choose.ts';
import type { Paint } from '../report/paint.ts';
import { NOT_SHOWN, type SessionDiff } from './diff.ts';

/** A file's patch for a reader. `git apply` needs the exact one. */
export const maskedPatch = ({ patch }: FilePatch): string => maskSecrets(patch.toString());

/** What the patch leaves out. `git apply` skips these lines. */
export function notesOf({ session, turn, named, elsewhere, running }: SessionDiff): string[] {
  const reasons = Object.entries(NOT_SHOWN).flatMap(([why, text]) => {
    const paths = named.filter((file) => file.why === why).map(({ path }) => path);
    return paths.length > 0 ? `${listed(paths, why === 'ignored' ? 10 : 100)}: ${text}` : [];
  });
  const command = `gate diff ${shellWord(oneLine(session).slice(0, 13))}${turn === null ? '' : ` --turn ${turn}`}`;
  const unfinished = running.map((label) => `not ended, so its changes are not here yet: $ ${oneLine(label)}`);
  return [...reasons, ...elsewhere.map((work) => describeElsewhere(work, command)), ...unfinished].map(
    (note) => `# ${note}`,
  );
}

export function paintedPatch(file: FilePatch, paint: Paint): string[] {
  const lines = printable(maskedPatch(file).replaceAll('\r\n', '\n')).split('\n').slice(0, -1);
  let inHeader = true;
  return lines.map((line) => {
    inHeader = line.startsWith('diff --git ') || (inHeader && !line.startsWith('@@'));
    const meaning = inHeader ? 'title' : { '+': 'added', '-': 'removed', '@': 'hunk' }[line.charAt(0)];
    return meaning ? paint(line, meaning) : line;
  });
}

export function totalsOf({ files, named }: SessionDiff): string {
  const sum = (side: 'added' | 'removed'): number => files.reduce((total, file) => total + file[side], 0);
  return `${count(files.length + named.length, 'file')} +${sum('added')} -${sum('removed')}`;
}

export function statLines({ files }: SessionDiff, paint: Paint): string[] {
  const rows = files.map(({ path, from, change, added, removed, binary }) => ({
    name: oneLine(from === undefined ? path : `${from} -> ${path}`, 400),
    change,
    lines: binary ? 'binary' : `${paint(`+${added}`, 'added')} ${paint(`-${removed}`, 'removed')}`,
  }));
  const width = rows.reduce((widest, { name }) => Math.max(widest, Math.min(60, name.length)), 0);
  return rows.map(({ name, change, lines }) => `${change.padEnd(8)}  ${name.padEnd(width)}  ${lines}`);
}
