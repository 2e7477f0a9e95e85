import { isUtf8 } from 'node:buffer';
import { entryBytes } from '../../gate/base/repo/disk-entry.ts';
import { realPath } from '../../gate/base/repo/paths.ts';
import type { WritePlan } from '../../gate/record/model/candidate.ts';
import type { Intent } from '../protocol/events.ts';
import { guessEdit } from './closest-match.ts';

/** What a call leaves in a file: exactly this text, roughly this text, or what it had, since the host will refuse. */
export type TextResult = { exact: string } | { roughly: string } | { refusal: string };

/** It is given the file's text, or null if there is no file. */
export type TextRule = (text: string | null) => TextResult;

export const NO_FILE: TextResult = { refusal: 'the file does not exist' };
export const AMBIGUOUS: TextResult = { refusal: 'the text to replace occurs more than once' };

/** The result of an edit whose text is not in the file as it is given, or whose bytes depend on more than gate knows. */
export function looseResult(text: string, old: string, replacement: string, reindents: boolean): TextResult {
  const roughly = guessEdit(text, old, replacement, reindents);
  return roughly === null ? { refusal: 'the text to replace is not in the file' } : { roughly };
}

/** Hosts differ in what they make of bytes that are not UTF-8, and of half a surrogate pair. */
const isPlainText = (before: Buffer | null, text: string): boolean =>
  !/\p{Cs}/u.test(text) && (before === null || isUtf8(before) || !text.includes('\ufffd'));

function planText(spelled: string, input: unknown, rule: TextRule): WritePlan {
  const absolute = realPath(spelled);
  const before = entryBytes(absolute);
  const result = rule(before === null ? null : before.toString());
  const file = { absolute, spelled, before };
  if ('exact' in result && isPlainText(before, result.exact))
    return { writes: [{ ...file, after: Buffer.from(result.exact) }] };
  const bound = { ...file, input: JSON.stringify(input) };
  if ('refusal' in result) return { writes: [{ ...bound, after: before }], refusal: result.refusal };
  return { writes: [{ ...bound, after: Buffer.from('exact' in result ? result.exact : result.roughly) }] };
}

/** A call that writes one text file. Where its bytes cannot be predicted, its candidate is bound by `input`. */
export function textWrite(spelled: string, input: unknown, rule: TextRule, unclear?: () => string | undefined): Intent {
  return { type: 'write', paths: [spelled], plan: () => ({ ...planText(spelled, input, rule), unclear: unclear?.() }) };
}
