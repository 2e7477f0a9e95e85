import { readFileSync, statSync } from 'node:fs';
import { spend } from './budget.ts';
import type { Invocation } from './invocation.ts';
import { isLimit } from './unread.ts';
import { isKnown } from './words.ts';

const MAX_BYTES = 128 * 1024;

/** A small text file, or undefined. The command may come from another machine, so no failure is an error. */
export function smallText(path: string | null): string | undefined {
  try {
    const stat = path === null ? undefined : statSync(path, { throwIfNoEntry: false });
    const text = path !== null && stat?.isFile() && stat.size <= MAX_BYTES ? readFileSync(path, 'utf8') : undefined;
    return text?.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

/** What a file will hold when this call reads it: what the command line has put there, or else what it holds now. */
export function scriptTextOf(call: Invocation, word: string): string | undefined {
  const path = call.path(word);
  const text = call.classifier.written.get(path ?? '') ?? smallText(path);
  spend(call.classifier, 0, text?.length);
  return text;
}

/** As `scriptTextOf`, for a file whose whole text is run or sent. */
export function textToRun(call: Invocation, word: string): string | undefined {
  const text = scriptTextOf(call, word);
  if (text !== undefined) call.classifier.result.scripts.push(text);
  return text;
}

/** Follows the inside of a task or a script once. One that is too much to follow is treated as an unknown program. */
export function followInside(call: Invocation, key: string, action: (inner: Invocation) => void, typed = false): void {
  const { following } = call.classifier;
  spend(call.classifier, 1);
  if (following.has(key)) return;
  following.add(key);
  try {
    action(typed ? call : call.with({ via: call.setting.via ?? call.setting.text }));
  } catch (error) {
    if (!isLimit(error) || typed) throw error;
    call.opaque();
  } finally {
    following.delete(key);
  }
}

/** Follows a script file. One that the command line itself wrote is as good as typed. */
export function followFile(call: Invocation, word: string, action: (inner: Invocation, text: string) => void): void {
  const path = call.path(word);
  const text = textToRun(call, word);
  if (path === null || text === undefined || !isKnown(text)) call.opaque();
  if (path !== null && text !== undefined)
    followInside(call, path, (inner) => action(inner, text), call.classifier.written.has(path));
}
