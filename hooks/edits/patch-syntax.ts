import { MAX_PATH_LENGTH } from '../../gate/base/text/limits.ts';

/** The grammar of the `*** Begin Patch` format, which several hosts take. docs/hosts.md lists the rules. */

export interface Chunk {
  /** A whole line after which the search starts. */
  anchor: string | null;
  lines: { mark: ' ' | '-' | '+'; text: string }[];
  /** The old lines must be the file's last. */
  atEnd: boolean;
}

export type Operation =
  | { type: 'add'; path: string; content: string }
  | { type: 'delete'; path: string }
  | { type: 'update'; path: string; moveTo: string | null; chunks: Chunk[] };

/** A reason for which a host refuses a patch. */
export class PatchError extends Error {}

/** Unicode's White_Space, which unlike JavaScript's `trim` includes U+0085 and leaves out U+FEFF. */
const SPACE = /[\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/;

export function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

export function trim(text: string): string {
  let start = 0;
  while (start < text.length && SPACE.test(text.charAt(start))) start++;
  return trimEnd(text.slice(start));
}

const BEGIN = '*** Begin Patch';
const END = '*** End Patch';
const HEADER = /^\*\*\* (Add|Delete|Update) File: (.+)$/s;

export const looksLikePatch = (text: string): boolean =>
  /^\s*(\S[^\n]{0,40}\n\s*)?\*\*\* Begin Patch/.test(text.slice(0, 1000));

/** Every path that a patch names, whether or not it parses. */
export function pathsIn(patch: string): string[] {
  return [...patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Delete|Update) File|Move to): ([^\n\0]+)/gm)].map(
    ([, path = '']) => trimEnd(path),
  );
}

function bodyOf(patch: string): string[] {
  let lines = trim(patch)
    .split('\n')
    .map((line) => (line.endsWith('\r') ? line.replace(/\r{1,3}$/, '') : line));
  if (/^<<(EOF|'EOF'|"EOF")$/.test(lines[0] ?? '') && lines.at(-1)?.endsWith('EOF')) lines = lines.slice(1, -1);
  if (trim(lines[0] ?? '') !== BEGIN) throw new PatchError(`its first line is not "${BEGIN}"`);
  if (trim(lines.at(-1) ?? '') !== END) throw new PatchError(`its last line is not "${END}"`);
  return lines.slice(/^\*\*\* Environment ID: /.test(trim(lines[1] ?? '')) ? 2 : 1);
}

function addToUpdate(update: Extract<Operation, { type: 'update' }>, line: string): void {
  const marker = trimEnd(line);
  let chunk = update.chunks.at(-1);
  if (!chunk && update.moveTo === null && marker.startsWith('*** Move to: ')) {
    update.moveTo = checkedPath(marker.slice('*** Move to: '.length));
  } else if (marker === '@@' || marker.startsWith('@@ ')) {
    if (chunk?.lines.length === 0) throw new PatchError(`${update.path} has a hunk with no lines`);
    update.chunks.push({ anchor: marker === '@@' ? null : marker.slice(3), lines: [], atEnd: false });
  } else if (marker === '*** End of File' && chunk?.lines.length) {
    chunk.atEnd = true;
  } else if (chunk?.atEnd) {
    if (marker !== '') throw new PatchError(`${update.path} has a line after "*** End of File"`);
  } else {
    const mark = line.charAt(0) || ' ';
    if (mark !== ' ' && mark !== '-' && mark !== '+')
      throw new PatchError(`the line "${line}" starts with none of space, - and +`);
    if (!chunk) {
      chunk = { anchor: null, lines: [], atEnd: false };
      update.chunks.push(chunk);
    }
    chunk.lines.push({ mark, text: line.slice(1) });
  }
}

function checkedPath(path: string): string {
  if (path.includes('\0')) throw new PatchError('a path has a NUL in it');
  if (path.length > MAX_PATH_LENGTH) throw new PatchError('a path is over 4,096 characters');
  return path;
}

function begin(verb: string, path: string): Operation {
  if (verb === 'Add') return { type: 'add', path, content: '' };
  return verb === 'Delete' ? { type: 'delete', path } : { type: 'update', path, moveTo: null, chunks: [] };
}

export function parsePatch(patch: string): Operation[] {
  const operations: Operation[] = [];
  const body = bodyOf(patch);
  let ended = false;
  for (const [index, line] of body.entries()) {
    const current = operations.at(-1);
    // Inside an update, an indented header is a line of context.
    const marker = current?.type === 'update' && index < body.length - 1 && !ended ? trimEnd(line) : trim(line);
    const [, verb, path] = HEADER.exec(marker) ?? [];
    if (marker === END || (ended && marker === '')) ended = true;
    else if (ended) throw new PatchError(`there is more after "${END}"`);
    else if (verb && path) operations.push(begin(verb, checkedPath(path)));
    else if (current?.type === 'add' && line.startsWith('+')) current.content += `${line.slice(1)}\n`;
    else if (current?.type === 'update') addToUpdate(current, line);
    else throw new PatchError(`the line "${line}" is not a file header`);
  }
  const empty = operations.find((operation) => operation.type === 'update' && !operation.chunks.at(-1)?.lines.length);
  if (empty) throw new PatchError(`${empty.path} has a hunk with no lines`);
  if (operations.length === 0) throw new PatchError('it has no operations');
  return operations;
}
