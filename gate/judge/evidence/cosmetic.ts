import { isProse } from '../../base/repo/file-kind.ts';
import { decodeText } from '../../base/text/decode.ts';
import { withoutComments } from '../../parse/languages/lexical.ts';
import { compareSyntax } from './syntax.ts';

const MAX_BYTES = 2 ** 20;

/** It needs no parser. Rust's raw strings and cgo's preamble would be misread, so they never count. */
export function differsInCommentsOnly(path: string, before: Buffer | null, after: Buffer | null): boolean {
  if (!before || !after || !/\.(pyi?|go|rs|java)$/.test(path) || after.length + before.length > MAX_BYTES) return false;
  const [old, now] = [decodeText(before), decodeText(after)];
  return !/r#+"|import "C"/.test(old + now) && withoutComments(path, old) === withoutComments(path, now);
}

/** Whether a change touches only prose, comments or layout. When gate cannot tell, it does not. */
export function isCosmetic(path: string, before: Buffer | null, after: Buffer | null): boolean {
  if (after === null) return before === null;
  if (isProse(path) || before?.equals(after)) return true;
  return differsInCommentsOnly(path, before, after) || compareSyntax(path, before, after).cosmetic;
}
