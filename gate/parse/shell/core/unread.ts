import { TooMuch } from './budget.ts';
import { Invocation } from './invocation.ts';
import type { Classifier, CommandContext } from './setting.ts';
import { plain } from './words.ts';

/** Words that a destructive command can hardly do without. */
const ALARMING =
  /\b(rm|rmdir|rmtree|rmsync|rm_rf|rimraf|unlink|shred|dd|mkfs|wipefs|erase|delete|destroy|drop|truncate|flushall|reset|clean|restore|checkout|push|(un)?publish|prune|pkill|killall|remove-item|gate)\b/i;

export const looksDestructive = (text: string): boolean => ALARMING.test(text);

/** Whether an error is one of gate's limits, or the end of the stack. Those end the reading of more than one part. */
export const isLimit = (error: unknown): boolean =>
  error instanceof TooMuch || (error instanceof RangeError && error.message.includes('call stack'));

/**
 * Takes note of an error that ended the reading of one part of a command, so that the other parts can still be read.
 * That part is an unknown program, and is asked about if it looks destructive. `words` are its words, if they got expanded.
 */
export function leaveUnread(
  classifier: Classifier,
  setting: CommandContext,
  error: unknown,
  words: string[] = [],
): void {
  if (isLimit(error)) throw error;
  const cause = error instanceof Error ? error.message : String(error);
  const problem = `gate failed on \`${setting.text.slice(0, 80)}\` (${cause.slice(0, 120)})`;
  const call = new Invocation('', [], setting, classifier);
  classifier.fault ??= problem;
  classifier.doubtful = true;
  classifier.guesses++;
  call.reach('anywhere');
  if (looksDestructive(plain([setting.text, ...words, setting.stdin ?? ''].join(' '))))
    call.effect('shell.unreadable', problem);
}
