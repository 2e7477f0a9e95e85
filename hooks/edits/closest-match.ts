/** Beyond this many comparisons of lines, no place is looked for. */
const MAX_WORK = 4_000_000;

const squeezed = (line: string): string =>
  line
    .replace(/\s+/g, '')
    .replace(/[\u2018\u2019]/g, "'")
    .replace(/[\u201c\u201d]/g, '"');

/** How many characters two lines have in common at their starts and ends. */
function likeness(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return head + tail;
}

/** The first of the lines that are most like the wanted ones, if at least half of their characters agree. */
function closestLines(lines: string[], wanted: string[]): number | undefined {
  const size = wanted.join('').length;
  let best: { at?: number; score: number } = { score: 0.5 };
  if (size === 0 || lines.length * wanted.length > MAX_WORK) return undefined;
  for (let at = 0; at + wanted.length <= lines.length; at++) {
    const here = lines.slice(at, at + wanted.length);
    const shared = wanted.reduce((sum, line, offset) => sum + likeness(line, here[offset] ?? ''), 0);
    const score = shared / Math.max(size, here.join('').length);
    if (score > best.score) best = { at, score };
  }
  return best.at;
}

const indentOf = (text: string): string => /^[ \t]*/.exec(text)?.[0] ?? '';

/**
 * Roughly what a host that matches loosely makes of an edit, so that the person has something to approve. With `reindents`, the new
 * text takes the indent of the lines that it replaces. Null if nothing in the text is like `old`.
 */
export function guessEdit(text: string, old: string, replacement: string, reindents: boolean): string | null {
  const [whole = '', from = '', to = ''] = [text, old, replacement].map((part) => part.replaceAll('\r\n', '\n'));
  const restored = (edited: string): string => (text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited);
  if (from !== '' && whole.includes(from)) return restored(whole.replace(from, () => to));
  const lines = whole.split('\n');
  const wanted = from.replace(/\n$/, '').split('\n');
  const at = closestLines(lines.map(squeezed), wanted.map(squeezed));
  if (at === undefined) return null;
  const [given, found] = [indentOf(from), indentOf(lines[at] ?? '')];
  const added = (from.endsWith('\n') ? to.replace(/\n$/, '') : to)
    .split('\n')
    .map((line) => (reindents && line !== '' && line.startsWith(given) ? found + line.slice(given.length) : line));
  return restored([...lines.slice(0, at), ...added, ...lines.slice(at + wanted.length)].join('\n'));
}
