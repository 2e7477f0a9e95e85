import { isUtf8 } from 'node:buffer';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { decodeText, isBinary } from '../../base/text/decode.ts';
import { oneLine, printable } from '../../base/text/printable.ts';
import type { Candidate, FileChange } from '../model/candidate.ts';

const MAX_EDITS = 5000;

/** UTF-8 keeps its byte-order mark here, so that adding or dropping one shows as a change. */
const textOf = (bytes: Buffer | null): string =>
  bytes === null ? '' : isUtf8(bytes) ? bytes.toString() : decodeText(bytes);

function renderChange({ file, before, after }: FileChange): string {
  const path = oneLine(file.path, 4096);
  const notes = [
    file.mode === undefined ? '' : `# ${path} gets mode ${file.mode.toString(8)}\n`,
    file.binding === 'input'
      ? `# The host decides the exact bytes of ${path}. This shows what the call asks for.\n`
      : '',
  ].join('');
  const summary = `${path}: ${before?.length ?? 'no'} bytes before, ${after?.length ?? 'no'} bytes after`;
  if ([before, after].some((bytes) => bytes && isBinary(bytes))) return `${notes}Binary file ${summary}\n`;
  const [from, to] = [before ? `a/${path}` : '/dev/null', after ? `b/${path}` : '/dev/null'];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY, maxEditLength: MAX_EDITS };
  const patch = createTwoFilesPatch(from, to, textOf(before), textOf(after), undefined, undefined, options);
  return notes + printable(patch ?? `Rewritten file ${summary}. Its new text:\n${textOf(after).replace(/^/gm, '+')}\n`);
}

/** The candidate as a unified diff that is safe to show on a terminal. */
export const renderDiff = (candidate: Candidate): string => candidate.changes.map(renderChange).join('');
