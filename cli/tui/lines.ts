import { maskedStart, maskSecrets } from '../../gate/base/text/mask.ts';
import { printable } from '../../gate/base/text/printable.ts';

export type Tone = 'plain' | 'title' | 'quiet' | 'good' | 'bad' | 'warn' | 'hunk';

/** One line of a view. Its text may be anything: `wrap` and `cut` make it safe. */
export interface Line {
  text: string;
  tone: Tone;
}

export const lines = (text: string | string[], tone: Tone = 'plain'): Line[] =>
  [text].flat().flatMap((part) =>
    maskSecrets(part)
      .split('\n')
      .map((one) => ({ text: one, tone })),
  );

export function diffLines(diff: string): Line[] {
  const rows = maskSecrets(diff).replace(/\n$/, '').split('\n');
  // A removed line can start with `--` too, so a file's header is known by the hunk after it.
  const opensFile = (at: number): boolean =>
    /^--- /.test(rows[at] ?? '') &&
    /^\+\+\+ ("?b\/|\/dev\/null)/.test(rows[at + 1] ?? '') &&
    /^@@/.test(rows[at + 2] ?? '@@');
  const tones: Record<string, Tone> = { '+': 'good', '-': 'bad', '@': 'hunk', '#': 'warn' };
  return rows.map((text, at) => ({
    text,
    tone: opensFile(at) || opensFile(at - 1) ? 'title' : (tones[text.charAt(0)] ?? 'plain'),
  }));
}

/** One file's hunks. Any other line is a note. */
export function patchLines(rows: string[]): Line[] {
  const tones: Record<string, Tone> = { '+': 'good', '-': 'bad', '@': 'hunk', ' ': 'plain' };
  return rows.map((text) => ({ text, tone: tones[text.charAt(0)] ?? 'quiet' }));
}

/** It starts the rest of a long line, which could otherwise pass for a line of its own. */
const CONTINUED = '↪ ';

const safe = (text: string): string => printable(text).replaceAll('\t', '    ').replaceAll('\n', '\\n');

/** How much of a text fits. Any character that might be wide counts as two columns, so a line never overflows. */
function fitting(text: string, columns: number): number {
  let [end, used] = [0, 0];
  for (const char of text) {
    used += char < '\u1100' || /[…↪›·]/.test(char) ? 1 : 2;
    if (used > columns) break;
    end += char.length;
  }
  return end;
}

/** Breaks long lines, at a space if one is near. Nothing but secrets is left out, since someone may approve what they read. */
export function wrap(given: Line[], columns: number): Line[] {
  return given.flatMap(({ text, tone }) => {
    const rows: Line[] = [];
    let [rest, lead] = [safe(maskSecrets(text)), ''];
    do {
      const room = fitting(rest, Math.max(4, columns - lead.length));
      const space = room < rest.length ? rest.slice(0, room).lastIndexOf(' ') + 1 : 0;
      const end = space > room * 0.7 ? space : room;
      rows.push({ text: lead + rest.slice(0, end), tone });
      [rest, lead] = [rest.slice(end), CONTINUED];
    } while (rest !== '');
    return rows;
  });
}

export function cut(text: string, columns: number): string {
  const whole = safe(maskedStart(text, 2 * columns + 2));
  return fitting(whole, columns) === whole.length ? whole : `${whole.slice(0, fitting(whole, columns - 1))}…`;
}
