/** Where a run of whole lines starts and ends in a text. */
export type Span = [start: number, end: number];

const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** Puts these lines in place of a span, or else last, after a blank line. They take the text's own line ends. */
export function withBlock(text: string, span: Span | undefined, lines: string): string {
  const end = lineEndOf(span ? text.slice(...span) : text);
  const block = lines.replaceAll('\n', end);
  if (span) return text.slice(0, span[0]) + block + text.slice(span[1]);
  return text + (text === '' ? '' : text.endsWith('\n') ? end : end + end) + block;
}

/** The text without a span and the blank line before it, and then without a line end that may have been added too. */
export function withoutBlock(text: string, [start, end]: Span): string[] {
  const [head, tail] = [text.slice(0, start), text.slice(end)];
  const closed = /^\S/.test(tail) ? head : head.replace(/(?<=\n)\r?\n$/, '');
  return [closed, closed.replace(/\r?\n$/, ''), closed.replace(/\n$/, '')].map((rest) => rest + tail);
}
