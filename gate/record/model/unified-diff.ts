import { isUtf8 } from 'node:buffer';
import { applyPatch, parsePatch, type StructuredPatch } from 'diff';
import { InputError } from '../../base/errors/errors.ts';
import { decodeText, markedEncoding, requireNoNul } from '../../base/text/decode.ts';
import { requirePath } from '../../base/text/limits.ts';
import { oneLine } from '../../base/text/printable.ts';

/** One file of a unified diff. The text of `patch` has one character per byte, so any encoding survives. */
export interface DiffFile {
  /** Null for a file that is created. */
  from: string | null;
  /** Null for a file that is deleted. */
  to: string | null;
  patch: StructuredPatch;
}

/** A diff saved by PowerShell or Notepad is UTF-16 or has a byte-order mark, which its files do not. */
function byteText(bytes: Buffer): string {
  const text = (markedEncoding(bytes) ? Buffer.from(decodeText(bytes)) : bytes).toString('latin1');
  // When the headers too end in CRLF, the whole diff was converted after it was made.
  return /(^|\n)(diff |@@ |\+\+\+ )[^\n]*\r\n/.test(text) && !/(?<!\r)\n(?!$)/.test(text)
    ? text.replaceAll('\r\n', '\n')
    : text;
}

/** The parser has already decoded names that git quoted. Others are still one character per byte. */
function fileName(raw: string | undefined, header: string | undefined): string | null {
  if (raw === undefined || raw === '/dev/null' || /^(1970-01-01|1969-12-31) /.test(header ?? '')) return null;
  const bytes = Buffer.from(raw, 'latin1');
  return bytes.toString('latin1') === raw && isUtf8(bytes) ? bytes.toString('utf8') : raw;
}

function toFile(patch: StructuredPatch): DiffFile {
  const from = patch.isCreate ? null : fileName(patch.oldFileName, patch.oldHeader);
  const to = patch.isDelete ? null : fileName(patch.newFileName, patch.newHeader);
  const prefixed = (from === null || /^[acio]\//.test(from)) && (to === null || /^[biw]\//.test(to));
  const same = from !== null && from === to;
  const strip = (name: string | null): string | null => (name !== null && prefixed && !same ? name.slice(2) : name);
  // `diff -u file.orig file` names two files, but only git's own header means a move.
  return { from: from !== null && to !== null && !patch.isGit ? strip(to) : strip(from), to: strip(to), patch };
}

/** Editors leave blank lines at the end of a file, which the parser would take for context beyond the last hunk. */
function parseAll(text: string): StructuredPatch[] {
  try {
    return parsePatch(text);
  } catch (error) {
    if (text.length - text.trimEnd().length < 2) throw error;
    return parsePatch(text.slice(0, text.indexOf('\n', text.trimEnd().length) + 1 || undefined));
  }
}

/** Line ends are taken as the diff has them. Only one that does not fit that way is given those of the file. */
export function patched(text: string, patch: StructuredPatch): string | false {
  const exact = applyPatch(text, patch, { autoConvertLineEndings: false });
  return exact === false ? applyPatch(text, patch) : exact;
}

export function parseDiff(bytes: Buffer, name: string): DiffFile[] {
  const text = byteText(bytes);
  // The parser tries every way to split such a line into two names.
  for (const [, names = ''] of text.matchAll(/(?:^|\n)diff --git ([^\n]*)/g))
    requirePath(names.slice(0, names.length / 2), name);
  let patches: StructuredPatch[];
  try {
    patches = parseAll(text);
  } catch (error) {
    throw new InputError(
      `${name} is not a valid unified diff: ${oneLine((error as Error).message)}`,
      'Make it again with `git diff`.',
    );
  }
  const files = patches.map(toFile).filter(({ from, to }) => from !== null || to !== null);
  if (files.length === 0) {
    requireNoNul(text, name);
    throw new InputError(`${name} has no file changes in a form that gate reads`, 'Make it with `git diff`.');
  }
  for (const { from, to } of files) for (const path of [from, to]) requirePath(path ?? '', name);
  return files;
}
