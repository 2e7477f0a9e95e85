import { maskedStart } from './mask.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must not reach a terminal
const UNSAFE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Text with control and direction-changing characters spelled out, so that it cannot drive a terminal. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (char) => {
    const code = char.charCodeAt(0);
    return code === 13 ? '\\r' : `\\${code < 256 ? 'x' : 'u'}${code.toString(16).padStart(2, '0')}`;
  });
}

/** Printable text that also cannot start a line of its own, masked and then cut to `width`. */
export function oneLine(text: string, width = 200): string {
  const line = printable(maskedStart(text, width + 1))
    .replaceAll('\n', '\\n')
    .replaceAll('\t', ' ');
  return line.length > width ? `${line.slice(0, width - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${amount === 1 ? noun : noun.replace(/(ch|sh)$/, '$1e').concat('s')}`;
}

/** "a, b, c and 4 more" */
export function listed(items: string[], most = 3): string {
  const shown = items.slice(0, most).map((item) => oneLine(item));
  return shown.join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');
}

/** Enough of a session's id to name it: eight characters, after any prefix that all of a host's ids have. */
export const shortSession = (id: string): string =>
  oneLine(id).slice(0, 8 + (/^[a-z]{2,4}_/.exec(id)?.[0].length ?? 0));

export const shortId = (id: string): string => id.slice(0, 12);
